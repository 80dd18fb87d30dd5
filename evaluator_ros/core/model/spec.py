"""What a model asks of the pipeline, as its metadata says. docs/models.md describes the format."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from evaluator_ros.core.signals.features import MOTION_FEATURES, SPEECH_FEATURES
from evaluator_ros.core.signals.motion import HANDS, PARTS, POINTS
from evaluator_ros.core.timing.grid import WINDOW_REACH
from evaluator_ros.errors import InputError

FORMAT_VERSION = 2


@dataclass(frozen=True)
class ModelSpec:
    """Features and points are named as in `signals`, which gives their units."""

    name: str
    kind: str  # towers or window
    speech_features: tuple[str, ...]
    motion_features: tuple[str, ...]
    points: tuple[str, ...] = HANDS  # those that it looks at
    reach: int = 0  # frames on each side that go into one frame's code
    parts: tuple[str, ...] = ("hands",)  # each has an equal share of a code, in this order
    activity: str = "speed"  # the motion feature that tells moving from still and lost

    def to_metadata(self) -> dict[str, str]:
        fields = {"format_version": FORMAT_VERSION, **asdict(self)}
        return {key: ",".join(value) if isinstance(value, tuple) else str(value) for key, value in fields.items()}

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, str]) -> "ModelSpec":
        def choice(key: str, value: str, choices: Any) -> str:
            if value not in choices:
                raise InputError(f"its {key} is {value!r}, but this version knows only {', '.join(choices)}")
            return value

        def names(key: str, choices: Any) -> tuple[str, ...]:
            return tuple(choice(key, name.strip(), choices) for name in metadata[key].split(","))

        try:
            if choice("format_version", metadata["format_version"], ("1", "2")) == "1":
                part = choice("part", metadata["part"], PARTS)
                metadata = {**metadata, "points": ",".join(PARTS[part]), "parts": part, "activity": "speed"}
            return cls(
                name=metadata["name"],
                kind=choice("kind", metadata["kind"], ("towers", "window")),
                speech_features=names("speech_features", SPEECH_FEATURES),
                motion_features=names("motion_features", MOTION_FEATURES),
                points=names("points", POINTS),
                reach=int(choice("reach", metadata["reach"], list(map(str, range(WINDOW_REACH + 1))))),
                parts=names("parts", PARTS),
                activity=choice("activity", metadata["activity"], ("speed", "activity")),
            )
        except KeyError as missing:
            raise InputError(f"its metadata has no {missing}, so Evaluator did not export it") from None
