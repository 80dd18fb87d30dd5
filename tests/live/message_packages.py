"""Builds other projects' audio messages from our own lists of their fields, once, into pytest's cache."""

import hashlib
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from evaluator_ros.bags.message_types import AUDIO_PACKAGES

WHEEL_FIX = Path(__file__).resolve().parents[2] / "cmake/ros_wheels.cmake"
ENVIRONMENT = dict(os.environ)  # a copy, as tests change it while a build runs
CMAKE_LISTS = """
cmake_minimum_required(VERSION 3.20)
project({package})
find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)
rosidl_generate_interfaces({package} {messages} DEPENDENCIES builtin_interfaces geometry_msgs std_msgs)
ament_package()
"""
PACKAGE_XML = """<package format="3"><name>{package}</name><version>0.0.0</version><description>Tests</description>
<maintainer email="nobody@example.org">nobody</maintainer><license>Apache-2.0</license>
<member_of_group>rosidl_interface_packages</member_of_group></package>"""


PACKAGES = AUDIO_PACKAGES | {"tf2": {"tf2_msgs/msg/TFMessage": ["geometry_msgs/TransformStamped[] transforms"]}}


def environment_with(origin, cache):
    """The variables under which a process finds one entry of PACKAGES."""
    ros = Path(find_spec("rosidl_adapter").origin).parents[4]
    digest = hashlib.sha256(repr((PACKAGES[origin], sys.version, ros)).encode()).hexdigest()[:12]
    prefix = cache / f"{origin}-{digest}"
    if not prefix.exists():
        _build(PACKAGES[origin], ros, cache / f"{origin}-{os.getpid()}", prefix)
    paths = {"PYTHONPATH": prefix / "python", "LD_LIBRARY_PATH": prefix / "lib"}
    return {name: os.pathsep.join(filter(None, [str(path), ENVIRONMENT.get(name)])) for name, path in paths.items()}


def _build(types, ros, work, prefix):
    package = next(iter(types)).partition("/")[0]
    files = {name.partition("/")[2] + ".msg": "\n".join(fields) for name, fields in types.items()}
    files["CMakeLists.txt"] = CMAKE_LISTS.format(package=package, messages=" ".join(files))
    files["package.xml"] = PACKAGE_XML.format(package=package)
    (work / "msg").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (work / name).write_text(text)
    settings = {
        "CMAKE_PREFIX_PATH": ros,
        "CMAKE_INSTALL_PREFIX": work / "install",
        "CMAKE_PROJECT_INCLUDE": WHEEL_FIX,
        "Python3_EXECUTABLE": sys.executable,
        "PYTHON_INSTALL_DIR": "python",
        "BUILD_TESTING": "OFF",
    }
    for arguments in (
        ["-S", work, "-B", work / "build", *(f"-D{name}={value}" for name, value in settings.items())],
        ["--build", work / "build"],
        ["--install", work / "build"],
    ):
        subprocess.run(["cmake", *arguments], check=True, env=ENVIRONMENT | {"AMENT_PREFIX_PATH": str(ros)})
    (work / "install").rename(prefix)
    shutil.rmtree(work)
