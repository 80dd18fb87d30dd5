"""ROS times and seconds."""

from typing import Any

NANOSECONDS = 1_000_000_000
LAST_SECOND = 2**31 - 1


def to_seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec / NANOSECONDS)


def stamp_fields(seconds: float) -> dict[str, int]:
    """The fields of a `builtin_interfaces/Time`. A simulation's first windows lie before 0, and become 0."""
    sec, nanosec = divmod(round(min(max(seconds, 0), LAST_SECOND) * NANOSECONDS), NANOSECONDS)
    return {"sec": sec, "nanosec": nanosec}
