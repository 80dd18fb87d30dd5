"""A robot's links, and where they lie at rest. Lengths are in metres."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.chain import Joint, Vector
from evaluator_ros.errors import InputError

MAX_DEPTH = 256  # joints from the root to a link


@dataclass(frozen=True)
class Attachment:
    """How a link hangs from its parent. `source` names the joint whose position moves it; none if it is fixed."""

    parent: str
    joint: Joint
    source: str = ""
    centre: Vector = (0.0, 0.0, 0.0)  # of the link's mass, in its own frame


class Tree:
    """`attachments` are by child link; a root has none. `rest` has each link's transform from its root."""

    def __init__(self, attachments: Mapping[str, Attachment]) -> None:
        self.attachments = attachments
        self.children: dict[str, list[str]] = defaultdict(list)
        for link, attachment in attachments.items():
            self.children[attachment.parent].append(link)
        self.roots = [link for link in self.children if link not in attachments]
        self.rest: dict[str, FloatArray] = dict.fromkeys(self.roots, np.eye(4))
        level = self.roots
        for _ in range(MAX_DEPTH):
            level = [child for link in level for child in self.children[link]]
            self.rest |= {link: self.rest[self[link].parent] @ self[link].joint.at_rest() for link in level}
        if lost := [link for link in attachments if link not in self.rest]:
            raise InputError(f"the joints above {lost[0]} form a loop, or are nested more than {MAX_DEPTH} deep.")

    def __getitem__(self, link: str) -> Attachment:
        return self.attachments[link]

    def place(self, link: str) -> FloatArray:
        return self.rest[link][:3, 3]

    def distance(self, link: str, other: str) -> float:
        return float(np.linalg.norm(self.place(link) - self.place(other)))

    def lineage(self, link: str) -> list[str]:
        """The links from the root down to this one."""
        lineage = [link]
        while lineage[-1] in self.attachments:
            lineage.append(self[lineage[-1]].parent)
        return lineage[::-1]

    def path(self, base: str, tip: str) -> list[str]:
        """The links after `base`, out to `tip`."""
        return self.lineage(tip)[len(self.lineage(base)) :]

    def beyond(self, link: str) -> list[str]:
        """This link, and all that it carries."""
        return [link, *(each for child in self.children[link] for each in self.beyond(child))]

    def rigid_with(self, link: str) -> list[str]:
        """This link, and those that it carries with no moving joint between."""
        fixed = (child for child in self.children[link] if not self[child].source)
        return [link, *(each for child in fixed for each in self.rigid_with(child))]

    def next_moving(self, link: str) -> list[str]:
        """The links that are one moving joint further out."""
        return [child for rigid in self.rigid_with(link) for child in self.children[rigid] if self[child].source]
