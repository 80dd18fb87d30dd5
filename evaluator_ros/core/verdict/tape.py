"""The latest minutes of a session, cut into blocks of speech. Places count frames from the tape's start."""

from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import FloatArray, RecordArray
from evaluator_ros.core.model.windows import State, Windows
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.core.verdict.lags import LAG_REACH

KEPT_FRAMES = 6 * 60 * FPS
BLOCK_FRAMES, LONGEST_BLOCK = 3 * FPS, 4 * FPS  # of speech


class Block(NamedTuple):
    """Some speech with the silence beside it. By `due`, all speech that its motion could answer has been heard."""

    start: int
    stop: int
    due: int


class Tape:
    """Blocks begin where utterances do, so that a repeated utterance is cut as it was before."""

    def __init__(self, parts: int, code: int) -> None:
        codes = ("f4", (parts, code))
        flags = [(name, "?") for name in ("speaking", "voiced", "hands_lost")]
        marks = [("tone", "f4"), ("drift", "i1", (parts,))]  # for finding repeats
        fields = [("time", "f8"), ("state", "u1"), *flags, *marks, ("speech", *codes), ("motion", *codes)]
        self._frames = np.zeros(2 * KEPT_FRAMES, np.dtype(fields, align=True))
        self._first = 0  # the place of `_frames[0]`
        self.end = self._uncut = LAG_REACH  # it starts with silence

    def __getitem__(self, places: slice) -> RecordArray:
        """As far back as it reaches."""
        return self._frames[max(places.start - self._first, 0) : places.stop - self._first]

    def add(self, windows: Windows) -> None:
        """At most KEPT_FRAMES at once."""
        new, records = self._grow(len(windows.speaking)), windows.records
        new["time"], new["state"], new["speaking"] = records["time"], records["state"], windows.speaking
        new["voiced"], new["hands_lost"] = np.isfinite(records["f0"]), np.isnan(records["hand_speed"])
        if new["speech"].size:
            shape = new["speech"].shape
            new["speech"], new["motion"] = windows.speech_codes.reshape(shape), windows.motion_codes.reshape(shape)
            new["tone"], new["drift"] = windows.speech_codes.sum(axis=1), 0

    def add_break(self, time: float) -> None:
        """Silence, so that nothing is paired across the end of a recording or a jump in time."""
        blank = self._grow(LAG_REACH)
        blank[:] = 0
        blank["time"], blank["state"] = time, State.SILENT

    def cut(self) -> Block | None:
        """The next block, if it is due."""
        speaking = self[self._uncut : self.end]["speaking"].tobytes()
        onset = speaking.find(1)
        if onset < 0:
            return None
        pause = speaking.find(0, onset, onset + LONGEST_BLOCK)
        stop = onset + BLOCK_FRAMES if pause < 0 else speaking.find(1, pause, pause + LAG_REACH)
        stop, due = (stop, stop + LAG_REACH) if stop >= 0 else (pause + LAG_REACH,) * 2
        if due > len(speaking):
            return None
        block = Block(self._uncut, self._uncut + stop, self._uncut + due)
        self._uncut = block.stop
        return block

    def _grow(self, count: int) -> RecordArray:
        if self.end + count - self._first > len(self._frames):
            self._frames[:KEPT_FRAMES] = self[self.end - KEPT_FRAMES : self.end]
            self._first = self.end - KEPT_FRAMES
        self.end += count
        return self[self.end - count : self.end]


def power(codes: FloatArray) -> FloatArray:
    """The squared length of each."""
    return np.asarray(np.einsum("...c,...c->...", codes, codes))
