"""The synchrony of each of many clips. One sentence has too few wrong times of its own, so short clips lend theirs."""

from collections.abc import Sequence

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import State, Windows
from evaluator_ros.core.timing.grid import FPS, WINDOW_REACH
from evaluator_ros.core.verdict.silences import SilenceTrimmer
from evaluator_ros.core.verdict.tally import LONGEST_OPEN
from evaluator_ros.core.verdict.timings import FEWEST_TRADED, forgiven_gains, is_forgiven, try_timings

SHORT_CLIP = 8 * FPS  # frames of speech


def clip_synchronies(model: Model, clips: Sequence[Windows], lag: float) -> FloatArray:
    """NaN for one that cannot be judged. `lag` is that of them all, in seconds, and is forgiven if it is small."""
    counts = np.array([np.bincount(clip.records["state"], minlength=len(State)) for clip in clips])
    scored, still = counts[:, State.OK], counts[:, State.STILL]
    short = np.flatnonzero((scored > 0) & (scored + still < SHORT_CLIP))
    chains = [short, *np.setdiff1d(np.flatnonzero(scored), short)[:, None]]
    gains = np.zeros((2, len(clips)))
    for chain in filter(len, chains):
        gains[:, chain] = _mean_gains(model, [clips[number] for number in chain.tolist()], lag)
    as_it_is, forgiven = gains * scored / np.where(scored + still, scored + still, np.nan)
    # One choice for all clips: the better of the two for each would flatter chance.
    return np.asarray(forgiven if is_forgiven(lag) and np.nansum(forgiven) > np.nansum(as_it_is) else as_it_is)


def _mean_gains(model: Model, clips: Sequence[Windows], lag: float) -> FloatArray:
    """Of each clip's windows, as they are and with the lag forgiven."""
    parts = [Windows.join([*SilenceTrimmer().trim(clip), _gap(model, clip)]) for clip in clips]
    chain, owners = Windows.join(parts), np.repeat(np.arange(len(clips)), [len(part.speaking) for part in parts])
    sums, traded = np.zeros((3, len(clips))), 0.0
    for seed, frames in enumerate(np.array_split(np.arange(len(owners)), 1 + len(owners) // LONGEST_OPEN)):
        stretch = chain.cut(frames[0], frames[-1] + 1)
        tried = try_timings(model, stretch, seed)
        forgiven = forgiven_gains(model, stretch, lag) if is_forgiven(lag) else tried.gains
        for row, values in enumerate((tried.gains[0], forgiven[0], None)):
            sums[row] += np.bincount(owners[frames[tried.windows]], values, len(clips))
        traded += tried.traded
    return sums[:2] / sums[2].clip(1) if traded >= FEWEST_TRADED else sums[:2] * np.nan


def _gap(model: Model, clip: Windows) -> Windows:
    """Unknown frames, so that no window reaches into the next clip."""
    gap = Windows._make(np.zeros((WINDOW_REACH, *values.shape[1:]), values.dtype) for values in clip)
    gap.records["state"], gap.records["f0"], gap.activity[:] = State.SILENT, np.nan, np.nan
    gap.speech_codes[:] = gap.motion_codes[:] = model.unknown_code
    return gap
