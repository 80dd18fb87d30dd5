"""A small gesturing skeleton, posed by scipy rather than by our chain, and written out in each format."""

import numpy as np
from scipy.spatial.transform import Rotation

FPS = 30
# Each joint's parent and offset in metres: x left, y up, z forward.
BONES = {
    "Hips": (None, (0, 0, 0)),
    "Spine": ("Hips", (0, 0.3, 0)),
    "Head": ("Spine", (0, 0.35, 0.02)),
    "LeftShoulder": ("Spine", (0.04, 0.18, 0)),
    "LeftArm": ("LeftShoulder", (0.14, 0, 0)),
    "LeftForeArm": ("LeftArm", (0.03, -0.28, 0)),
    "LeftHand": ("LeftForeArm", (0, -0.1, 0.22)),
    "RightShoulder": ("Spine", (-0.04, 0.18, 0)),
    "RightArm": ("RightShoulder", (-0.14, 0, 0)),
    "RightForeArm": ("RightArm", (-0.03, -0.28, 0)),
    "RightHand": ("RightForeArm", (0, -0.1, 0.22)),
}
Z_UP = Rotation.from_euler("x", 90, degrees=True)


class Puppet:
    """`stage` turns the whole world; the body also walks about and turns on the spot."""

    def __init__(self, frames=45, stage=None, unit=1.0, moving=tuple(BONES)):
        random = np.random.default_rng(0)
        self.times, self.unit = np.arange(frames) / FPS, unit
        self.turns = {}
        for name in BONES:
            swing = 0.3 * np.sin(self.times[:, None] * random.uniform(2, 6, 3) + random.uniform(0, 6, 3))
            self.turns[name] = Rotation.from_rotvec(swing * (name in moving) * (1 if "Arm" in name else 0.3))
        self.turns["Hips"] = Rotation.from_rotvec(np.outer(self.times, [0, 0.4, 0])) * self.turns["Hips"]
        self.root = np.outer(self.times, [0.5, 0, 0.2]) + np.array([1, 0.9, -2])
        self.expected = self._hands_in_body_frame()
        if stage is not None:
            self.turns["Hips"], self.root = stage * self.turns["Hips"], stage.apply(self.root)

    def positions(self):
        places, facings = {"Hips": self.root}, {"Hips": self.turns["Hips"]}
        for name, (parent, offset) in list(BONES.items())[1:]:
            places[name] = places[parent] + facings[parent].apply(np.array(offset, float))
            facings[name] = facings[parent] * self.turns[name]
        return {name: place / self.unit for name, place in places.items()}

    def _hands_in_body_frame(self):
        places = {name: place * self.unit for name, place in self.positions().items()}
        left = (places["LeftArm"] - places["RightArm"]) * [1, 0, 1]
        left /= np.linalg.norm(left, axis=1, keepdims=True)
        up = np.broadcast_to([0, 1, 0], left.shape)
        hands = np.stack([places["LeftHand"], places["RightHand"]]) - (places["LeftArm"] + places["RightArm"]) / 2
        return np.einsum("anc,hnc->nha", np.stack([np.cross(left, up), left, up]), hands)

    def rows(self, spelling="{joint}.{axis}"):
        """A position table as rows of text, the header first."""
        places = self.positions()
        header = ["time", *(spelling.format(joint=name, axis=axis) for name in places for axis in "xyz")]
        return [header, *([f"{value:.7f}" for value in row] for row in np.column_stack([self.times, *places.values()]))]

    def bvh(self, orders=("ZXY",), rename=str, positions=None):
        """With `positions`, every joint has six channels, which hold its "whole" position or what is "added"."""
        columns = []

        def block(name):
            parent, offset = BONES[name]
            offset = np.array(offset) / self.unit
            order = orders[list(BONES).index(name) % len(orders)]
            channels = [f"{axis}rotation" for axis in order]
            if parent is None or positions:
                channels[:0] = ["Xposition", "Yposition", "Zposition"]
                steady = np.tile(offset * (positions == "whole"), (len(self.times), 1))
                columns.append(steady if parent else self.root / self.unit)
            columns.append(self.turns[name].as_euler(order, degrees=True))
            children = [block(child) for child, (above, _) in BONES.items() if above == name]
            return (
                f"{'JOINT' if parent else 'ROOT'} {rename(name)}\n{{\nOFFSET {' '.join(map(str, offset))}\n"
                f"CHANNELS {len(channels)} {' '.join(channels)}\n"
                + ("".join(children) or "End Site\n{\nOFFSET 0 0 0\n}\n")
                + "}\n"
            )

        text = f"HIERARCHY\n{block('Hips')}MOTION\nFrames: {len(self.times)}\nFrame Time: {1 / FPS:.6f}\n"
        return text + as_text([[f"{value:.6f}" for value in row] for row in np.hstack(columns)], " ")


def as_text(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def joint(name, parent, child, kind="revolute", xyz="0 0 0", axis="0 1 0", rpy="0 0 0", more=""):
    return (
        f'<link name="{child}"/><joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>'
        f'<origin xyz="{xyz}" rpy="{rpy}"/><axis xyz="{axis}"/>'
        f'<limit lower="-2" upper="2" effort="1" velocity="1"/>{more}</joint>'
    )


def arm(side, y, hand="{side}_hand", kind="revolute"):
    """Shoulder and elbow pitch, with bones of 0.3 m that hang down at rest, and a wrist that spins in place."""
    return (
        joint(f"{side}_shoulder", "chest", f"{side}_upper", kind, xyz=f"0 {y} 0.2")
        + joint(f"{side}_elbow", f"{side}_upper", f"{side}_lower", kind, xyz="0 0 -0.3")
        + joint(f"{side}_spin", f"{side}_lower", hand.format(side=side), xyz="0 0 -0.3", axis="0 0 1")
    )


def urdf(*parts):
    """A chest on a waist on a base that drives, with these parts on it."""
    trunk = joint("drive", "world", "base", "prismatic", axis="1 0 0") + joint("waist", "base", "chest", axis="0 0 1")
    return f'<robot name="puppet"><link name="world"/>{trunk}{"".join(parts)}</robot>'


TWO_ARMS = urdf(arm("left", 0.2), arm("right", -0.2))
