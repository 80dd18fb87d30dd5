"""The same speech at another pitch, with its timbre and timing kept."""

from collections.abc import Callable, Iterable

import numpy as np

from evaluator_ros.arrays import FloatArray

FRAME_MS = 10


def vocoded(samples: FloatArray, rate: int, changes: Iterable[Callable[[FloatArray], FloatArray]]) -> list[FloatArray]:
    """The speech resynthesised by WORLD, once for each function of its F0 contour, which is 0 where unvoiced."""
    import pyworld

    signal = samples.astype(float)
    f0, times = pyworld.dio(signal, rate, frame_period=FRAME_MS)
    f0 = pyworld.stonemask(signal, f0, times, rate)
    envelope, noise = pyworld.cheaptrick(signal, f0, times, rate), pyworld.d4c(signal, f0, times, rate)
    voices = (pyworld.synthesize(change(f0), envelope, noise, rate, FRAME_MS) for change in changes)
    return [voice[: len(samples)].astype(np.float32) for voice in voices]
