"""An ONNX model as the pipeline uses it.

Every model turns frames of features into codes, once a frame, and then scores pairings of speech codes with motion
codes. Scoring the true pairing and scoring the same motion at wrong times are thus one operation.
"""

import hashlib
import json
import os
from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.signals.motion_stream import MotionStream
from evaluator_ros.core.signals.speech_stream import SpeechStream
from evaluator_ros.core.timing.grid import WINDOW_FRAMES, WINDOW_REACH, sliding_sums
from evaluator_ros.errors import InputError

_ROWS = 64

Logits = TypeVar("Logits", bound=Any)  # an array, or a tensor


class Model(ABC):
    """Takes frames of features shaped (frames, columns), and gives log-odds. `label` is its name and hash."""

    tries_lags: bool  # whether it is quick enough to
    null_draws: int  # wrong timings that a verdict is measured against
    null_stride: int  # a verdict compares timings on every so many windows
    unknown_code: float  # the code of a frame that is not there
    code_size: int  # numbers in a frame's speech code, for each part

    def __init__(self, onnx: bytes, session: Any, spec: ModelSpec) -> None:
        self.onnx = onnx
        self.spec = spec
        self.label = f"{spec.name} {hashlib.sha256(onnx).hexdigest()[:12]}"
        self.code_reach = WINDOW_REACH - spec.reach  # codes on each side of a window's centre
        self.metadata: dict[str, str] = session.get_modelmeta().custom_metadata_map
        self._session = session

    @property
    def speakers(self) -> set[str]:
        """Those it was trained or tuned on, as far as it says."""
        try:
            return set(json.loads(self.metadata.get("speakers", "[]")))
        except (ValueError, TypeError) as error:
            raise InputError(f"the speakers in the metadata of {self.label} are not a JSON list.") from error

    def __reduce__(self) -> tuple[Any, ...]:
        return open_model, (self.onnx,)  # so that joblib can hand a model to its workers

    def by_part(self, codes: FloatArray) -> FloatArray:
        """Shaped (parts, frames, code)."""
        return codes.reshape(len(codes), len(self.spec.parts), -1).swapaxes(0, 1)

    @abstractmethod
    def encode(self, speech: FloatArray, motion: FloatArray) -> tuple[FloatArray, FloatArray]:
        """The codes of feature frames, which are NaN where unknown. They lack `spec.reach` frames at each end."""

    @abstractmethod
    def logits(self, speech: FloatArray, motion: FloatArray, partners: IntArray, starts: IntArray) -> FloatArray:
        """Log-odds that each part's motion belongs to the speech, shaped (parts, pairings, windows).

        In pairing j, speech code t meets motion code `partners[j, t]`. `starts` are the windows' first codes, rising.
        """

    def _run(self, speech: FloatArray, motion: FloatArray) -> list[FloatArray]:
        return list(self._session.run(None, {"speech": speech, "motion": motion}))


class TowerModel(Model):
    """Speech and motion are encoded apart, and a part's log-odds in a window is the sum of its frames' dot products."""

    tries_lags = True
    null_draws = 199
    null_stride = 4
    unknown_code = 0.0

    def encode(self, speech: FloatArray, motion: FloatArray) -> tuple[FloatArray, FloatArray]:
        speech_codes, motion_codes = self._run(speech[None], motion[None])
        return speech_codes[0], motion_codes[0]

    def logits(self, speech: FloatArray, motion: FloatArray, partners: IntArray, starts: IntArray) -> FloatArray:
        width = 2 * self.code_reach + 1
        speech, motion = self.by_part(speech), self.by_part(motion)
        if len(partners) == 1:
            return sliding_sums(np.einsum("ptd,ptd->pt", speech, motion[:, partners[0]]), width)[:, None, starts]
        return np.stack([_window_sums(*codes, partners, starts, width) for codes in zip(speech, motion, strict=True)])


def _window_sums(
    speech: FloatArray, motion: FloatArray, partners: IntArray, starts: IntArray, width: int
) -> FloatArray:
    """Every speech code meets every motion code in one product, a few rows at a time to stay in the cache."""
    sums, columns = np.zeros((len(starts), len(partners)), np.float32), np.ascontiguousarray(motion.T)
    for first in range(0, len(speech), _ROWS) if motion.any() else ():
        products = speech[first : first + _ROWS] @ columns
        rows = np.arange(len(products))
        paired = products.take(partners.T[first : first + _ROWS] + rows[:, None] * len(motion))
        near = slice(*starts.searchsorted((first - width + 1, first + _ROWS)))
        places = first + rows - starts[near, None]
        sums[near] += ((places >= 0) & (places < width)).astype(np.float32) @ paired
    return sums.T


class WindowModel(Model):
    """The network reads whole windows, as in the thesis. Each wrong timing costs a full run, so there are few."""

    tries_lags = False
    null_draws = 39
    null_stride = 10
    unknown_code = np.nan

    def encode(self, speech: FloatArray, motion: FloatArray) -> tuple[FloatArray, FloatArray]:
        return speech, motion

    def logits(self, speech: FloatArray, motion: FloatArray, partners: IntArray, starts: IntArray) -> FloatArray:
        def windows(frames: FloatArray) -> FloatArray:
            return np.ascontiguousarray(sliding_window_view(frames, WINDOW_FRAMES, axis=0)[starts].swapaxes(1, 2))

        speech_windows = windows(speech)
        return np.stack([self._run(speech_windows, windows(motion[pairing]))[0] for pairing in partners])[None]


def combined(logits: Logits) -> Logits:
    """The body's log-odds from its parts', which lie along the first axis.

    They add up, but a part that fits is excused as much misfit of another as it has evidence itself: a head that
    tracks a face does not speak against hands that beat in time.
    """
    fit, misfit = logits.clip(min=0).sum(0), logits.clip(max=0).sum(0)
    body: Logits = fit + (misfit + fit).clip(max=0)
    return body


def probability(logits: FloatArray) -> FloatArray:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def start_session(onnx: bytes) -> Any:
    """An onnxruntime session on one thread."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it reports to its makers, under an id of this machine
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4  # its errors reach us as exceptions
    try:
        return onnxruntime.InferenceSession(onnx, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no base class
        raise InputError("it is not an ONNX model that onnxruntime can load") from error


@lru_cache(maxsize=4)  # a worker is sent the model anew with each job
def open_model(onnx: bytes) -> Model:
    """Load a model, and try it on one window so that a wrong one fails here and not on the robot."""
    session = start_session(onnx)
    spec = ModelSpec.from_metadata(session.get_modelmeta().custom_metadata_map)
    model = (TowerModel if spec.kind == "towers" else WindowModel)(onnx, session, spec)
    _check_shapes(model)
    return model


def _check_shapes(model: Model) -> None:
    heard = SpeechStream(model.spec.speech_features).read(WINDOW_FRAMES + 1).features
    seen = MotionStream(model.spec.motion_features, model.spec.points).read(WINDOW_FRAMES + 1).features
    starts = np.arange(2)
    try:
        speech, motion = model.encode(heard, seen)
        logits = model.logits(speech, motion, np.arange(len(speech))[None], starts)
        shapes = len(speech), len(motion), logits.shape
        fits = shapes == (2 * model.code_reach + 2, len(speech), (len(model.spec.parts), 1, len(starts)))
        model.code_size = model.by_part(speech).shape[2]
    except Exception:  # onnxruntime's errors share no base class
        fits = False
    if not fits:
        raise InputError(
            f"it has the wrong shape: a {model.spec.kind} model with its features takes speech (batch, frames, "
            f"{heard.shape[1]}) and motion (batch, frames, {seen.shape[1]})"
        )
    if "reaper_f0" in model.spec.speech_features:
        from evaluator_ros.core.signals.reaper import load_reaper

        load_reaper()  # so that it is missed now, and not at the first spoken word
