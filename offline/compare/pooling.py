"""One verdict on all of a system's clips, which may each be too short for one."""

import math
from collections.abc import Mapping
from dataclasses import replace

from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.verdict.clips import clip_synchronies
from evaluator_ros.core.verdict.replay import pool
from evaluator_ros.core.verdict.results import Verdict
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.offline.compare.measure import Measures

MOSTLY_STILL = 0.5


def pool_clips(model: Model, clips: Mapping[str, Measures]) -> tuple[Verdict, dict[str, Measures]]:
    """The verdict, and the clips with their synchrony in place of their windows."""
    session, windows = Session(model, steady=True), [each.windows for each in clips.values() if each.windows]
    pool(session, windows)
    verdict = session.summary()
    synchronies = clip_synchronies(model, windows, verdict.lag)
    return verdict, dict(zip(clips, map(_with_synchrony, clips.values(), synchronies.tolist()), strict=True))


def _with_synchrony(measures: Measures, synchrony: float) -> Measures:
    """Too little motion to judge counts as still hands do, as 0. Else a frozen system would cost everyone the clip."""
    if math.isnan(synchrony) and measures.metrics["still_fraction"] >= MOSTLY_STILL:
        synchrony = 0.0
    return replace(measures, metrics={"synchrony": synchrony} | measures.metrics, windows=None)
