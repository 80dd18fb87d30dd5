"""glTF and FBX."""

import base64
import gc
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from puppet import BONES, Puppet
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation, Slerp

from evaluator_ros.api import score_files
from evaluator_ros.errors import InputError
from evaluator_ros.files.gltf import _interpolated

PUPPET = Puppet()


def gltf(names=tuple(BONES), scale=1.0, **more):
    """The puppet. Its hips are scaled, and its other bones the other way."""
    arrays = [PUPPET.times[:, None] + 2, *(turn.as_quat() for turn in PUPPET.turns.values())]
    data, starts = (
        b"".join(array.astype("<f4").tobytes() for array in arrays),
        np.cumsum([0, *(4 * array.size for array in arrays)]),
    )
    nodes = [
        {
            "name": name,
            "translation": list(np.divide(offset, scale)),
            "children": [at for at, child in enumerate(BONES.values()) if child[0] == bone],
        }
        for name, (bone, (_, offset)) in zip(names, BONES.items(), strict=True)
    ]
    nodes[0]["scale"] = [scale] * 3
    animation = {
        "samplers": [{"input": 0, "output": 1 + node} for node in range(len(nodes))],
        "channels": [{"sampler": node, "target": {"node": node, "path": "rotation"}} for node in range(len(nodes))],
    }
    accessors = [
        {
            "bufferView": 0,
            "byteOffset": int(start),
            "componentType": 5126,
            "count": 45,
            "type": "VEC4" if start else "SCALAR",
        }
        for start in starts[:-1]
    ]
    buffer = {"uri": f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}", "byteLength": len(data)}
    views = [{"buffer": 0, "byteLength": len(data)}]
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "nodes": nodes,
            "animations": [animation],
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [buffer],
        }
        | more
    )


@pytest.mark.parametrize("scale", [1, 0.03])
def test_gltf(read, scale):
    motion = read("a.gltf", gltf(scale=scale))
    assert_allclose(motion.times, PUPPET.times, atol=1e-4)
    assert_allclose(motion.points, PUPPET.expected, atol=1e-4)


def test_vrma_names_its_bones_by_their_roles(read):
    roles = {bone.replace("tArm", "tUpperArm").replace("Fore", "Lower"): {"node": at} for at, bone in enumerate(BONES)}
    text = gltf(
        [f"J{at}" for at in range(len(BONES))], extensions={"VRMC_vrm_animation": {"humanoid": {"humanBones": roles}}}
    )
    assert_allclose(read("a.vrma", text).points, PUPPET.expected, atol=1e-4)


@given(st.integers(0, 1000))
def test_keys_are_interpolated_as_scipy_does(seed):
    random, keys, times = np.random.default_rng(seed), np.array([0, 0.4, 1.5]), np.linspace(0, 1.5, 14)
    turns, (values, tangents) = Rotation.random(3, random), random.normal(size=(2, 3, 3))
    turned = Rotation.from_quat(_interpolated(keys, turns.as_quat(), "LINEAR", times))
    assert (turned.inv() * Slerp(keys, turns)(times)).magnitude().max() < 1e-6
    spline = np.stack([tangents, values, tangents], axis=1).reshape(-1, 3)
    assert_allclose(
        _interpolated(keys, spline, "CUBICSPLINE", times), CubicHermiteSpline(keys, values, tangents)(times), atol=1e-9
    )
    assert_allclose(_interpolated(keys, values, "STEP", times)[[3, 4, -1]], values)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.gltf", gltf(animations=[]), "no animation"),
        ("a.gltf", gltf(buffers=[{"uri": "../secret.bin"}]), "not in its folder"),
        ("a.gltf", gltf().replace('"count": 45', '"count": 45000000000'), "no readable glTF"),
        ("a.gltf", gltf().replace('"children": []', '"children": [0]'), "loop"),
        ("a.glb", "glTF and no more", "no readable glTF"),
        ("a.fbx", "not FBX" * 9, "no readable FBX"),
    ],
    ids=range(6),
)
def test_a_broken_file_gets_a_message(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)


@pytest.mark.parametrize("suffix", [".fbx", ".glb"])
def test_blenders_exports_score_as_their_bvh(shared, suffix):
    take = shared / "samples/motion/genea_TestSeq010"
    ours, theirs = (score_files(take.with_suffix(".flac"), take.with_suffix(one)).verdict for one in (suffix, ".bvh"))
    gc.collect()
    assert (ours.score, ours.synchrony) == pytest.approx((theirs.score, theirs.synchrony), abs=0.02)
