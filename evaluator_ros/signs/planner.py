"""Predicts signs with a trained model. docs/signs.md describes the model's format."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import IntArray
from evaluator_ros.core.model.kinds import start_session
from evaluator_ros.errors import InputError
from evaluator_ros.files.model_file import load_onnx
from evaluator_ros.signs.annotations import Annotation, Period, speaking_periods
from evaluator_ros.signs.chain import balanced_labels, forward_backward, viterbi
from evaluator_ros.signs.features import LANGUAGES, Encoding, Speech, analyse
from evaluator_ros.signs.prosody import read_prosody

FORMAT_VERSION = 1
SHIPPED_PLANNERS = ("head", "hand")  # the first is the default


class Sign(NamedTuple):
    start: float  # seconds
    end: float
    name: str
    words: str  # those that start during the sign


@dataclass(frozen=True)
class PlannerSpec:
    """What a model's metadata says of it."""

    name: str
    signs: tuple[str, ...]
    counts: tuple[int, ...]  # frames of each sign in training
    balance: float
    encoding: Encoding

    def to_metadata(self) -> dict[str, str]:
        return {"format_version": str(FORMAT_VERSION), "kind": "signs", "spec": json.dumps(asdict(self))}

    @classmethod
    def from_metadata(cls, metadata: dict[str, str]) -> "PlannerSpec":
        if metadata.get("kind") != "signs":
            raise InputError("it is not a model of signs. Make one with `evaluator signs train`.")
        if (version := metadata.get("format_version")) != str(FORMAT_VERSION):
            raise InputError(f"its format is {version!r}, but this version knows only {FORMAT_VERSION}.")
        try:
            spec = json.loads(metadata["spec"])
            encoding = Encoding(**spec["encoding"] | {"vocabulary": tuple(spec["encoding"]["vocabulary"])})
            LANGUAGES.index(encoding.language)
            signs, counts = tuple(map(str, spec["signs"])), tuple(map(int, spec["counts"]))
            return cls(str(spec["name"]), signs, counts, float(spec["balance"]), encoding)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError("its metadata is damaged.") from error


class Planner:
    def __init__(self, onnx: bytes) -> None:
        self._session = start_session(onnx)
        self.spec = PlannerSpec.from_metadata(self._session.get_modelmeta().custom_metadata_map)
        self.label = f"{self.spec.name} {hashlib.sha256(onnx).hexdigest()[:12]}"
        signs = len(self.spec.signs)
        shapes = {port.name: port.shape for port in (*self._session.get_inputs(), *self._session.get_outputs())}
        right = {
            "features": ["frames", self.spec.encoding.width],
            "scores": ["frames", signs],
            "edges": [signs + 1] * 3,
        }
        if shapes != right or len(self.spec.counts) != signs:
            raise InputError("its shapes do not agree with its metadata.")

    def plan(self, words: Sequence[Annotation], audio: Path | None = None, balance: float | None = None) -> list[Sign]:
        """A sign for all the time in which there is speech.

        `balance` says how far to favour rare signs, from 0 (the Viterbi path) to 1. By default it is the model's own.
        """
        encoding = self.spec.encoding
        balance = self.spec.balance if balance is None else balance
        if not 0 <= balance <= 1:
            raise InputError(f"the balance must be from 0 to 1, not {balance:g}.")
        if encoding.prosody and not audio:
            raise InputError("this model was trained with prosody, so it needs the audio. Give --audio.")
        periods = speaking_periods(words)
        prosody = read_prosody(audio, periods) if audio and encoding.prosody else None
        return [
            sign
            for period in periods
            for sign in self._merge(period, self._decode(analyse(period, encoding.language, prosody), balance))
        ]

    def _decode(self, speech: Speech, balance: float) -> IntArray:
        outputs = self._session.run(["scores", "edges"], {"features": self.spec.encoding.encode(speech)})
        scores, edges = (output.astype(float) for output in outputs)
        if balance == 0:
            return viterbi(scores, edges)
        probabilities = forward_backward(scores, edges, np.array([speech.frames])).labels
        return balanced_labels(probabilities, np.array(self.spec.counts), balance)

    def _merge(self, period: Period, labels: IntArray) -> list[Sign]:
        """One sign for each run of frames with the same label."""
        starting: list[list[str]] = [[] for _ in labels]
        for word in period.words:
            starting[period.frames_of(word).start].append(word.text)
        borders, signs = period.frame_borders().round(3).tolist(), []
        for label, run in groupby(range(len(labels)), lambda frame: int(labels[frame])):
            frames = list(run)
            said = " ".join(word for frame in frames for word in starting[frame])
            signs.append(Sign(borders[frames[0]], borders[frames[-1] + 1], self.spec.signs[label], said))
        return signs


def load_planner(model: str | Path = SHIPPED_PLANNERS[0]) -> Planner:
    """One of SHIPPED_PLANNERS, or the ONNX file at this path."""
    return load_onnx(model, SHIPPED_PLANNERS, Planner, prefix="signs_")
