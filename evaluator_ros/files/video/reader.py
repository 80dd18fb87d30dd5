"""A video as motion. Its tracks are cached by its content, so that another person or model costs nothing."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.skeleton import skeleton_motion
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.errors import InputError
from evaluator_ros.files.cache import cache_folder, cached
from evaluator_ros.files.video.people import find_people, joint_positions
from evaluator_ros.files.video.pictures import read_pictures
from evaluator_ros.files.video.tracks import Tracks, find_tracks

RIVAL_SHARE = 0.5  # of the time that one is seen, from which another could as well be the speaker


class Poses(NamedTuple):
    times: FloatArray  # seconds
    joints: dict[str, FloatArray]  # in metres, each shaped (times, 3)
    notes: list[str]


def read_video(path: Path, points: Sequence[str], person: int) -> Motion:
    times, joints, notes = read_poses(path, person)
    return skeleton_motion(times, joints, points).noting(*notes)


def read_poses(path: Path, person: int) -> Poses:
    """Of the person with this number, from 1 on the left, or with 0 of whoever is plainly seen most."""
    tracks = Tracks(
        *cached(
            cache_folder() / "poses",
            [path],
            Tracks._fields,
            lambda: list(map(np.asarray, find_tracks(read_pictures(path)))),
        )
    )
    people = find_people(tracks)
    if person > len(people):
        raise InputError(f"there is no person {person}: {len(people)} can be seen.")
    seen = ", ".join(f"{number} for {one.seconds:.0f} s" for number, one in enumerate(people, 1))
    longest, *others = sorted((one.seconds for one in people), reverse=True)
    if not person and others and others[0] > RIVAL_SHARE * longest:
        raise InputError(
            f"{len(people)} people are seen, from the left: {seen}. Say who speaks with --person, "
            "or in a table of clips with the column person."
        )
    person = person or 1 + int(np.argmax([one.seconds for one in people]))
    notes = [
        f"{len(people)} people are seen, from the left: {seen}. Person {person} was followed; choose with --person"
        * (len(people) > 1),
        f"the video is damaged after {tracks.picture_times[-1]:.1f} s, and was read up to there"
        * bool(tracks.is_damaged),
    ]
    return Poses(*joint_positions(tracks, people[person - 1]), list(filter(None, notes)))
