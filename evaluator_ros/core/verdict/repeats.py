"""Finds what a robot has said and done before. A script that is played again is no new evidence."""

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.timing.grid import FPS, sliding_sums
from evaluator_ros.core.verdict.tape import KEPT_FRAMES, Block, Tape

# Likenesses: 1 for the same codes, about 0 for unrelated ones.
LIKE_TONE, SAME_SPEECH, SAME_MOTION = 0.7, 0.75, 0.6
SLACK = 3  # frames by which the motion may start sooner or later from one time to the next
MOST_CANDIDATES = 24
SHORTEST = FPS  # frames that are compared


def last_seen(tape: Tape, block: Block) -> FloatArray:
    """For each part, the time at which it last moved like this to the same speech; -inf if it never did.

    A script whose motion drifts a little each time is like the last time for ever. So the drift since the time that
    counted is noted on the tape, and once it has added up the script is new again.
    """
    spoken = block.start + np.flatnonzero(tape[block.start : block.stop]["speaking"])
    frames = tape[spoken[0] : max(spoken[-1], spoken[0] + SHORTEST)]
    past, count = tape[block.due - KEPT_FRAMES : spoken[0] + SLACK], len(frames)
    never = np.full(frames["motion"].shape[1], -np.inf)
    if len(past) < count + 2 * SLACK:
        return never

    tones, tone = np.ascontiguousarray(past["tone"]), frames["tone"]
    alike = 2 * np.correlate(tones, tone) / (sliding_sums(tones**2, count) + tone @ tone + 1e-9)
    inner = alike[SLACK:-SLACK]
    peaks = (inner > LIKE_TONE) & (inner >= alike[SLACK - 1 : -SLACK - 1]) & (inner > alike[SLACK + 1 : 1 - SLACK])
    places = SLACK + np.flatnonzero(peaks)[-MOST_CANDIDATES:, None] + np.arange(count)
    places = places[_likeness(past["speech"][places], frames["speech"]).mean(axis=1) > SAME_SPEECH]
    if not len(places):
        return never
    shifts = np.arange(-SLACK, SLACK + 1)
    moved = np.array([_likeness(past["motion"][places + shift], frames["motion"]) for shift in shifts])
    same, middles = moved.max(axis=0) > SAME_MOTION, places[:, count // 2]
    drifts = past["drift"][middles] - shifts[moved.argmax(axis=0)]
    drift = drifts[same.argmax(axis=0), np.arange(len(never))]  # by the earliest, so that few roundings add up
    repeated = same.any(axis=0) & (np.abs(drift) <= SLACK)
    frames["drift"] = drift * repeated
    return np.asarray(np.where(same & repeated, past["time"][places[:, :1]], never).max(axis=0))


def _likeness(candidates: FloatArray, codes: FloatArray) -> FloatArray:
    """Of each candidate to codes shaped (frames, parts, code), for each part. Stillness is like nothing."""
    candidates, codes = candidates - candidates.mean(axis=1, keepdims=True), codes - codes.mean(axis=0)
    powers = np.einsum("ntpc,ntpc->np", candidates, candidates) + np.einsum("tpc,tpc->p", codes, codes)
    return np.asarray(2 * np.einsum("ntpc,tpc->np", candidates, codes) / (powers + 1e-9))
