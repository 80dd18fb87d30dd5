"""Reads glTF 2.0, GLB and VRMA through pygltflib, and samples their animation as the specification says."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.errors import InputError
from evaluator_ros.files.animation import Animation, animated_motion, longest_of

AT_REST = {"translation": (0.0, 0.0, 0.0), "rotation": (0.0, 0.0, 0.0, 1.0), "scale": (1.0, 1.0, 1.0)}
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}
HUMANOID_EXTENSIONS = ("VRMC_vrm_animation", "VRMC_vrm")


def read_gltf(path: Path, points: Sequence[str], fps: float | None, links: Sequence[str]) -> Motion:
    from pygltflib import GLTF2

    data = path.read_bytes()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            gltf = (
                GLTF2.load_from_bytes(data)
                if data.startswith(b"glTF")
                else GLTF2.gltf_from_json(data.decode("utf-8-sig"))
            )
        return animated_motion(_Reader(gltf, path.parent).animation(), points, fps, links)
    except InputError:
        raise
    except Exception as error:  # the library checks nothing, so any field may be of any type
        raise InputError(f"this is no readable glTF file: {error!r:.200}") from None


class _Reader:
    def __init__(self, gltf: Any, folder: Path) -> None:
        self._gltf, self._folder = gltf, folder
        self._buffers: dict[int, bytes] = {}
        self._samplers: dict[tuple[int, str], Any] = {}

    def animation(self) -> Animation:
        gltf = self._gltf
        keys = [[self._array(sampler.input)[:, 0] for sampler in one.samplers] for one in gltf.animations]
        spans = [(min(times[0] for times in one), max(times[-1] for times in one)) for one in keys]
        chosen, note = longest_of([one.name or "" for one in gltf.animations], [end - start for start, end in spans])
        take, densest = gltf.animations[chosen], max(keys[chosen], key=len)
        self._samplers = {(one.target.node, one.target.path): take.samplers[one.sampler] for one in take.channels}
        names = [node.name or "" for node in gltf.nodes]
        for extension in filter(None, map(gltf.extensions.get, HUMANOID_EXTENSIONS)):
            for role, bone in extension.get("humanoid", {}).get("humanBones", {}).items():
                names[bone["node"]] = role
        parents = {child: number for number, node in enumerate(gltf.nodes) for child in node.children}
        rate = round((len(densest) - 1) / max(densest[-1] - densest[0], 1e-9), 2)
        return Animation(names, list(map(parents.get, range(len(names)))), self._sample, *spans[chosen], rate, note)

    def _sample(self, node: int, times: FloatArray) -> FloatArray:
        columns = []
        for name, value in _at_rest(self._gltf.nodes[node]).items():
            if sampler := self._samplers.get((node, name)):
                value = _interpolated(
                    self._array(sampler.input)[:, 0], self._array(sampler.output), sampler.interpolation, times
                )
            columns.append(np.broadcast_to(value, (len(times), len(AT_REST[name]))))
        return np.hstack(columns)

    def _array(self, number: int) -> FloatArray:
        accessor = self._gltf.accessors[number]
        if accessor.sparse or accessor.bufferView is None:
            raise InputError("its animation is sparse or compressed. Export it without that.")
        view, kind, width = (
            self._gltf.bufferViews[accessor.bufferView],
            np.dtype(COMPONENTS[accessor.componentType]),
            WIDTHS[accessor.type],
        )
        start, strides = (
            (view.byteOffset or 0) + (accessor.byteOffset or 0),
            (view.byteStride or width * kind.itemsize, kind.itemsize),
        )
        values: FloatArray = np.ndarray((accessor.count, width), kind, self._buffer(view.buffer), start, strides)
        return values.astype(float) if kind.kind == "f" else (values / np.iinfo(kind).max).clip(-1)

    def _buffer(self, number: int) -> bytes:
        if number not in self._buffers:
            uri = self._gltf.buffers[number].uri
            if not uri or uri.startswith("data:"):
                self._buffers[number] = self._gltf.decode_data_uri(uri) if uri else self._gltf.binary_blob()
            elif (file := (self._folder / unquote(uri)).resolve()).is_relative_to(
                self._folder.resolve()
            ) and file.is_file():
                self._buffers[number] = file.read_bytes()
            else:
                raise InputError(f"its data, {uri[:60]!r}, is not in its folder.")
        return self._buffers[number]


def _at_rest(node: Any) -> dict[str, Any]:
    from scipy.spatial.transform import Rotation

    if not node.matrix:
        return {name: getattr(node, name) or value for name, value in AT_REST.items()}
    matrix = np.reshape(node.matrix, (4, 4)).T
    scale = np.linalg.norm(matrix[:3, :3], axis=0)
    return {
        "translation": matrix[:3, 3],
        "rotation": Rotation.from_matrix(matrix[:3, :3] / scale).as_quat(),
        "scale": scale,
    }


def _interpolated(keys: FloatArray, values: FloatArray, how: str, times: FloatArray) -> FloatArray:
    times = times.clip(keys[0], keys[-1])
    before = keys.searchsorted(times + 1e-5, side="right") - 1
    after = np.minimum(before + 1, len(keys) - 1)
    step = (keys[after] - keys[before])[:, None]
    done = (times - keys[before])[:, None] / np.maximum(step, 1e-9) * (how != "STEP")
    if how == "CUBICSPLINE":  # each key has a tangent in, a value and a tangent out
        start, leaving, arriving, end = (
            values[3 * before + 1],
            values[3 * before + 2],
            values[3 * after],
            values[3 * after + 1],
        )
        bend = step * done * (1 - done) * ((1 - done) * leaving - done * arriving)
        return np.asarray(start + (end - start) * done**2 * (3 - 2 * done) + bend)
    start, end = values[before], values[after]
    if values.shape[1] == 4:  # along the shorter arc, at an even pace
        cosine = (start * end).sum(axis=1, keepdims=True)
        angle = np.arccos(np.abs(cosine).clip(max=1 - 1e-9))
        return np.asarray(
            (np.sin((1 - done) * angle) * start + np.copysign(1, cosine) * np.sin(done * angle) * end) / np.sin(angle)
        )
    return np.asarray(start + done * (end - start))
