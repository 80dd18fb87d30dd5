"""The builds that `make` does not make: colcon's, and pip's without ROS."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from processes import Process

import evaluator_ros

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = {"evaluator_ros": "", "offline": "offline", "models": "models", "msg": "definitions"}


@pytest.fixture
def source(tmp_path):
    """A copy of the checkout, with what the editable install left in it."""
    left_out = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "install", "log", "out")
    return shutil.copytree(ROOT, tmp_path / "src/evaluator", ignore=left_out)


def package_files(source):
    """The files of ours that an install must hold, by their paths inside the package."""
    return {
        Path(inside, file.relative_to(source / folder)).as_posix()
        for folder, inside in FOLDERS.items()
        for file in (source / folder).rglob("*")
        if file.is_file() and file.suffix != ".so" and file.parent != source / "evaluator_ros/msg"
    }


def test_colcon_builds_a_node_that_runs_and_tests_it(source, tmp_path):
    prefix = sys.prefix
    environment = {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "AMENT_PREFIX_PATH": prefix,
        "CMAKE_PREFIX_PATH": prefix,
    }
    settings = [f"-DCMAKE_PROJECT_INCLUDE={source}/cmake/ros_wheels.cmake"]
    command = [sys.executable, "-m", "colcon", "build", "--cmake-args", *settings]
    subprocess.run(command, cwd=tmp_path, env=os.environ | environment, check=True)

    for verb in (["test", "--return-code-on-test-failure"], ["test-result"]):
        subprocess.run([sys.executable, "-m", "colcon", *verb], cwd=tmp_path, env=os.environ | environment, check=True)
    (results,) = tmp_path.glob("build/evaluator_ros/test_results/*/*.xml")
    counts = ElementTree.parse(results).find("testsuite").attrib
    assert [counts[name] for name in ("tests", "failures", "errors", "skipped")] == ["2", "0", "0", "0"]

    install = tmp_path / "install/evaluator_ros"
    package = Path(sysconfig.get_path("purelib", vars={"base": install}), "evaluator_ros")
    assert [name for name in package_files(source) if not (package / name).is_file()] == []
    assert (package / "__init__.py").read_text() == (source / "evaluator_ros/__init__.py").read_text()
    assert (install / "share/evaluator_ros/launch/evaluator.launch.py").is_file()
    assert (install / "share/evaluator_ros/config/pepper.yaml").is_file()

    as_a_user = ("bash", "-c", f'PATH={prefix}/bin:$PATH && . install/local_setup.bash && exec "$@"', "-")
    arguments = ("--ros-args", "-r", "__ns:=/built", "--params-file", install / "share/evaluator_ros/config/nao.yaml")
    with Process(install / "lib/evaluator_ros/evaluator_node", *arguments, program=as_a_user, cwd=tmp_path) as node:
        node.wait_for("scoring with the model")
        assert str(package) in Path(f"/proc/{node.popen.pid}/maps").read_text()  # and not the editable install
        assert node.stop() == 0


def test_without_a_compiler_the_wheel_is_pure_and_whole(source, tmp_path):
    command = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--no-build-isolation", source]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"CXX": "no-such-compiler"}, check=True)
    (wheel,) = tmp_path.glob("*-py3-none-any.whl")
    names = {name.removeprefix("evaluator_ros/") for name in ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert names == package_files(source)


def test_package_xml_has_the_same_version():
    assert ElementTree.parse(ROOT / "package.xml").findtext("version") == evaluator_ros.__version__
