"""BlazePose: a detector finds people, and a second model finds each one's joints. Places are in pixels, x then y.

Nothing is smoothed, since that would make the gestures late. People are taken to be upright.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from evaluator_ros.arrays import FloatArray, Pixels
from evaluator_ros.files.video.weights import pose_weights

# The joints that are kept, with their numbers in the model.
JOINTS = {
    "Head": 0,
    "LeftArm": 11,
    "RightArm": 12,
    "LeftForeArm": 13,
    "RightForeArm": 14,
    "LeftHand": 15,
    "RightHand": 16,
}
CENTRE, RIM = 33, 34  # two more, which say where to look in the next picture
DETECTOR_SIZE, LANDMARK_SIZE = 224, 256
ANCHORS_A_CELL = {28: 2, 14: 2, 7: 6}  # by the cells across each of the detector's grids
MARGIN = 1.25
THREADS = 2
LIKELY = 0.5  # probability

_ANCHORS = np.concatenate(
    [
        ((np.indices((cells, cells))[::-1].reshape(2, -1).T + 0.5) / cells).repeat(count, axis=0)
        for cells, count in ANCHORS_A_CELL.items()
    ]
)


class Region(NamedTuple):
    """A square around a body."""

    centre: FloatArray
    size: float


class Sighting(NamedTuple):
    region: Region
    face: Region


class Pose(NamedTuple):
    joints: FloatArray  # shaped (JOINTS, 2); NaN where one is hidden or outside the picture
    region: Region


class Estimator:
    def __init__(self) -> None:
        from ai_edge_litert.interpreter import Interpreter

        self._detector, self._landmarks = (
            Interpreter(model_content=one, num_threads=THREADS) for one in pose_weights()
        )
        with _quiet():
            self._detector.allocate_tensors()
            self._landmarks.allocate_tensors()

    def find_people(self, picture: Pixels) -> list[Sighting]:
        """In the whole picture, and closer up at either end of it, where smaller faces show."""
        size, side = np.array(picture.shape[1::-1]), min(picture.shape[:2])
        views = Region(size / 2, size.max()), Region(np.full(2, side / 2), side), Region(size - side / 2, side)
        found: list[Sighting] = []
        for sighting in (sighting for view in views for sighting in self._sightings(picture, view)):
            if not any(holds(other.face, sighting.face.centre) for other in found):
                found.append(sighting)
        return found

    def _sightings(self, picture: Pixels, view: Region) -> Iterator[Sighting]:
        """The likeliest first, and each many times."""
        boxes, logits = _run(self._detector, 2 * _crop(picture, view, DETECTOR_SIZE) - 1, outputs=2)
        for anchor in np.argsort(-logits[:, 0])[: np.count_nonzero(logits > 0)]:
            offsets = boxes[anchor].reshape(-1, 2) / DETECTOR_SIZE * view.size
            face, _, centre, rim = offsets[:4] + view.centre + (_ANCHORS[anchor] - 0.5) * view.size
            yield Sighting(_around(centre, rim), Region(face, 1.5 * float(offsets[1].max())))

    def find_pose(self, picture: Pixels, region: Region) -> Pose | None:
        """None if nobody is there."""
        numbers, presence = _run(self._landmarks, _crop(picture, region, LANDMARK_SIZE), outputs=2)
        if presence.item() < LIKELY:
            return None
        marks = numbers.reshape(-1, 5)  # x, y, depth, and the logits of being visible and present
        places = region.centre + (marks[:, :2] / LANDMARK_SIZE - 0.5) * region.size
        is_seen = (marks[:, 3] > 0) & ((places >= 0) & (places < picture.shape[1::-1])).all(axis=1)
        return Pose(
            np.where(is_seen[:, None], places, np.nan)[list(JOINTS.values())], _around(places[CENTRE], places[RIM])
        )


def holds(region: Region, place: FloatArray) -> bool:
    return bool((np.abs(place - region.centre) < region.size / 2).all())


@contextmanager
def _quiet() -> Iterator[None]:
    """LiteRT announces itself on stderr, and has no setting against that."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def _around(centre: FloatArray, rim: FloatArray) -> Region:
    return Region(centre, 2 * MARGIN * float(np.linalg.norm(rim - centre)))


def _run(interpreter: Any, image: FloatArray, outputs: int) -> list[FloatArray]:
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], image[None])
    interpreter.invoke()
    return [interpreter.get_tensor(output["index"])[0] for output in interpreter.get_output_details()[:outputs]]


def _crop(picture: Pixels, region: Region, size: int) -> FloatArray:
    """The region at this size, from 0 to 1, and black beyond the picture."""
    box = (*(region.centre - region.size / 2), *(region.centre + region.size / 2))
    cropped = Image.fromarray(picture).transform((size, size), Image.Transform.EXTENT, box, Image.Resampling.BILINEAR)
    return np.asarray(cropped, np.float32) / 255
