"""Follows each person from picture to picture, as far as the next cut. Times are in seconds."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import FloatArray, IntArray, Pixels
from evaluator_ros.errors import InputError
from evaluator_ros.files.samples import Samples
from evaluator_ros.files.video.estimator import JOINTS, Estimator, Region, holds
from evaluator_ros.files.video.pictures import Picture

SEARCH_STEP = 0.5  # between looks for people who have come in; twice that while anyone is followed
MOST_PEOPLE = 4  # at once
CROWDED_STEP = 1 / 16  # between pictures with several people in them
# Where colours are taken: along the shoulders and down from them, in shoulder widths from between them.
CHEST = np.stack(np.meshgrid(np.linspace(-0.45, 0.45, 7), np.linspace(0.1, 0.5, 3)), axis=-1).reshape(-1, 2)


class Tracks(NamedTuple):
    """A row for each person in each picture. A track is one person's unbroken run of rows."""

    times: FloatArray
    numbers: IntArray  # of the tracks
    joints: FloatArray  # shaped (rows, JOINTS, 2), in picture heights from its top left corner
    colours: FloatArray  # the mean RGB of the chest, from 0 to 1
    picture_times: FloatArray  # of all that were looked at
    is_damaged: bool  # after the last of those


@dataclass(eq=False)
class _Followed:
    number: int
    region: Region
    face: Region


def find_tracks(pictures: Iterable[Picture]) -> Tracks:
    estimator, numbers, searched = Estimator(), count(), -np.inf
    followed: list[_Followed] = []
    rows, times, is_damaged = Samples((2 + 2 * len(JOINTS) + 3,), "d"), list[float](), False
    try:
        for time, pixels, follows_cut in pictures:
            if follows_cut:
                followed, searched = [], -np.inf
            if len(followed) > 1 and time - times[-1] < CROWDED_STEP:
                continue
            times.append(time)
            if time - searched >= SEARCH_STEP * (1 + bool(followed)):
                searched, seen = time, estimator.find_people(pixels)
                new = [one for one in seen if not any(holds(one.face, other.face.centre) for other in followed)]
                followed += [_Followed(next(numbers), *one) for one in new[: MOST_PEOPLE - len(followed)]]
            for person in followed.copy():
                pose = estimator.find_pose(pixels, person.region)
                # A nose that leaps, or lands on another's, has gone over to somebody else.
                others = followed[: followed.index(person)]
                if (
                    not pose
                    or not holds(person.face, pose.joints[0])
                    or any(holds(other.face, pose.joints[0]) for other in others)
                ):
                    followed.remove(person)
                    continue
                person.region, person.face = pose.region, person.face._replace(centre=pose.joints[0])
                row = [time, person.number, *pose.joints.ravel() / len(pixels), *_chest_colour(pixels, pose.joints)]
                rows.add(np.array([row]))
    except InputError:
        if not times:
            raise
        is_damaged = True
    table = rows.array()
    joints = table[:, 2:-3].reshape(-1, len(JOINTS), 2)
    return Tracks(table[:, 0], table[:, 1].astype(int), joints, table[:, -3:], np.array(times), is_damaged)


def _chest_colour(pixels: Pixels, joints: FloatArray) -> FloatArray:
    left, right = joints[1:3]
    if np.isnan(left + right).any():
        return np.full(3, np.nan)
    places = (left + right) / 2 + CHEST * np.linalg.norm(left - right)
    x, y = places.clip(0, np.array(pixels.shape[1::-1]) - 1).astype(int).T
    return np.asarray(pixels[y, x].mean(axis=0) / 255)
