"""Tells which tracks are one person, by their clothes, and lays that person's joints out in time."""

from dataclasses import dataclass

import numpy as np

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.body.skeleton import USUAL_SHOULDER_WIDTH
from evaluator_ros.core.timing.grid import LONGEST_GAP
from evaluator_ros.errors import InputError
from evaluator_ros.files.video.estimator import JOINTS
from evaluator_ros.files.video.tracks import Tracks

SHORTEST_TRACK = 0.5  # seconds
SAME_CLOTHES = 0.12  # the distance between two colours
LEAST_SEEN = 0.1  # of the time for which the one who is seen most is


@dataclass
class Person:
    colour: FloatArray
    tracks: list[IntArray]  # the rows of each
    seconds: float


def find_people(tracks: Tracks) -> list[Person]:
    """From left to right."""
    usable = np.flatnonzero(np.isfinite(tracks.colours[:, 0]))
    usable = usable[np.argsort(tracks.numbers[usable], kind="stable")]
    people: list[Person] = []
    for rows in sorted(np.split(usable, np.flatnonzero(np.diff(tracks.numbers[usable])) + 1), key=len, reverse=True):
        if not len(rows) or (seconds := float(np.ptp(tracks.times[rows]))) < SHORTEST_TRACK:
            continue
        colour, (start, end) = np.median(tracks.colours[rows], axis=0), tracks.times[rows[[0, -1]]]
        free = [
            one
            for one in people
            if all(tracks.times[own[-1]] < start or end < tracks.times[own[0]] for own in one.tracks)
        ]
        alike = [one for one in free if np.linalg.norm(one.colour - colour) < SAME_CLOTHES]
        if not alike:
            people.append(Person(colour, [], 0.0))
        person = min(alike or people[-1:], key=lambda one: np.linalg.norm(one.colour - colour))
        person.tracks.append(rows)
        person.seconds += seconds
    if not people:
        raise InputError("no person is seen in it. The pose model finds people and humanlike avatars, not every robot.")
    people = [one for one in people if one.seconds >= LEAST_SEEN * max(other.seconds for other in people)]
    return sorted(people, key=lambda one: tracks.joints[one.tracks[0], 1:3, 0].mean())


def joint_positions(tracks: Tracks, person: Person) -> tuple[FloatArray, dict[str, FloatArray]]:
    """Times from 0, and flat positions in metres with y up. Those at the start of a track are left unknown, or the
    leap at a cut would be bridged like a gesture."""
    times = np.union1d(0.0, tracks.picture_times)
    places = np.full((len(times), len(JOINTS), 3), np.nan)
    for rows in person.tracks:
        joints, own_times = tracks.joints[rows], tracks.times[rows]
        width = np.median(np.linalg.norm(joints[:, 1] - joints[:, 2], axis=1))
        kept = own_times >= own_times[0] + LONGEST_GAP * (own_times[0] > tracks.picture_times[0])
        places[times.searchsorted(own_times[kept])] = (
            joints[kept] @ [[1, 0, 0], [0, -1, 0]] * USUAL_SHOULDER_WIDTH / width
        )
    return times, dict(zip(JOINTS, places.swapaxes(0, 1), strict=True))
