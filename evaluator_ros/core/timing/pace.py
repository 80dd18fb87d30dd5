"""Tells when a stream of audio is read at the wrong sample rate or with the wrong channels. Times are in seconds."""

import math

USUAL_RATES = (8000, 11025, 16000, 22050, 24000, 32000, 44100, 48000, 96000)  # Hz
USUAL_CHANNELS = (1, 2, 4, 6, 8)
LONGEST_LULL = 0.6  # between the chunks of a stream that keeps running
PERIOD = 4.0  # over which its pace is taken
FAST_PERIODS = 4  # in a row. A synthesiser runs ahead too, but not for this long at just such a multiple
OFF, EXACT = 0.05, 0.015  # shares: off real time, and yet near a usual format


class Pace:
    """`multiple` is how many seconds of audio come in each second, if that betrays a wrong format; otherwise 0."""

    def __init__(self) -> None:
        self.multiple = 0.0
        self._start = self._last = -math.inf
        self._heard = 0.0
        self._paces: list[float] = []

    def add(self, samples: int, rate: int, now: float) -> None:
        if abs(now - self._last) > LONGEST_LULL:
            self._start, self._heard, self._paces = now, 0.0, []
        elif now - self._start >= PERIOD:
            pace = self._heard / (now - self._start)
            self._start, self._heard, self._paces = now, 0.0, [*self._paces[1 - FAST_PERIODS :], pace]
            if abs(pace - 1) < OFF:
                self.multiple = 0.0
            elif _is_usual(pace * rate) and (
                pace < 1 or sum(abs(each / pace - 1) < OFF for each in self._paces) == FAST_PERIODS
            ):
                self.multiple = pace
        self._heard += samples / rate
        self._last = now


def _is_usual(samples_a_second: float) -> bool:
    factors = (*USUAL_CHANNELS, 1 / 2)  # the last is mono that is read as stereo
    return any(abs(samples_a_second / (rate * factor) - 1) < EXACT for rate in USUAL_RATES for factor in factors)
