"""Input past a limit is refused, by a process that has little memory and time."""

import io
import subprocess
import sys
import zipfile

import pytest
from numpy.lib import format as npy
from puppet import TWO_ARMS, Puppet, as_text, joint, urdf

pytest.importorskip("resource")

READ_UNDER_CAPS = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from evaluator_ros.errors import InputError
from evaluator_ros.files.motion import read_motion, read_urdf
for path in sys.argv[1:]:
    try:
        (read_urdf if path.endswith(".urdf") else read_motion)(path)
    except InputError as error:
        print(error)
"""
BVH, TABLE = Puppet().bvh(), as_text(Puppet().rows())
ENTITIES = "".join(f'<!ENTITY e{level} "{f"&e{level - 1};" * 10}">' for level in range(1, 12))


def npz(frames, megabytes):
    """Poses whose header claims so many frames, followed by so many megabytes of zeros."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("poses.npy", "w") as entry:
        npy.write_array_header_1_0(entry, {"descr": "<f8", "fortran_order": False, "shape": (frames, 165)})
        entry.write(bytes(megabytes * 10**6))
    return file.getvalue()


def cases():
    deep = [joint(f"j{depth}", f"l{depth}", f"l{depth + 1}") for depth in range(5000)]
    yield "entities.urdf", f'<!DOCTYPE robot [<!ENTITY e0 "ha">{ENTITIES}]><robot name="&e11;"/>', "entities"
    yield "nested.urdf", "<robot>" + "<a>" * 10**6, "200,000 tags"
    yield "long.urdf", TWO_ARMS + " " * 10**7, "8,000,000 characters"
    yield "joints.urdf", urdf(*deep), "1 to 4,096"
    yield "deep.urdf", urdf(*deep[:2000]).replace("l2000", "hand"), "256 deep"
    yield "frames.bvh", BVH.replace("Frames: 45", f"Frames: {10**12}"), "limit is 20,000,000"
    yield "deep.bvh", "HIERARCHY\n" + "JOINT a\n{\n" * 10**5, "256 deep"
    yield "joints.bvh", "HIERARCHY\n" + "ROOT a\n{\n}\n" * 10**4, "4,096 joints"
    yield "lines.bvh", "\n" * 10**7, "100,000 lines"
    yield "line.bvh", BVH + "0 " * 10**7, "line is longer"
    yield "line.csv", "x" * 10**7, "line is longer"
    yield "wide.csv", as_text([[f"c{column}" for column in range(50_000)], ["0"] * 50_000]), "limit is 5,000"
    yield "years.csv", TABLE.replace("\n1.4666667,", "\n1e12,"), "limit is 48"
    yield "claims.npz", npz(10**12, 0), "more than the file holds"
    yield "bomb.npz", npz(45_000, 60), "200 times its size"


def test_input_past_a_limit_is_refused_in_little_memory_and_time(tmp_path):
    expected = {}
    for name, content, message in cases():
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        expected[tmp_path / name] = message
    run = subprocess.run([sys.executable, "-c", READ_UNDER_CAPS, *expected], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    for (path, message), line in zip(expected.items(), run.stdout.splitlines(), strict=True):
        assert line.startswith(str(path))
        assert message in line
