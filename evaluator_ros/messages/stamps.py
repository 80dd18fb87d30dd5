"""ROS times and seconds."""

from typing import Any

NANOSECONDS = 1_000_000_000


def to_seconds(stamp: Any) -> float:
    seconds: float = stamp.sec + stamp.nanosec / NANOSECONDS
    return seconds


def stamp_fields(seconds: float) -> dict[str, int]:
    """The fields of a `builtin_interfaces/Time`. ROS has no time before zero, where a simulation's first windows lie."""
    sec, nanosec = divmod(max(round(seconds * NANOSECONDS), 0), NANOSECONDS)
    return {"sec": sec, "nanosec": nanosec}
