"""The pip build. With the ROS wheels and a compiler at hand it also compiles msg/; otherwise it is pure Python."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from setuptools import Distribution, find_namespace_packages, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path(__file__).resolve().parent
FOLDERS = {
    "evaluator_ros": "evaluator_ros",
    "evaluator_ros.definitions": "msg",
    "evaluator_ros.models": "models",
    "evaluator_ros.offline": "offline",
}


def find_packages() -> list[str]:
    """Every folder under `FOLDERS`, so that templates and other data come along with the code."""
    left_out = ["*__pycache__", "msg"]
    inner = [f"{top}.{name}" for top, folder in FOLDERS.items() for name in find_namespace_packages(folder, left_out)]
    return [*FOLDERS, *inner]


def find_ros() -> Path | None:
    """The prefix of the ROS packages to compile the messages with, if they can be compiled here."""
    adapter = find_spec("rosidl_adapter")
    if not (adapter and adapter.origin and shutil.which(os.environ.get("CXX", "c++"))):
        return None
    return Path(adapter.origin).parents[4]  # PREFIX/lib/python3.X/site-packages/rosidl_adapter/__init__.py


ROS = find_ros()


def run_cmake(folder: Path) -> Path:
    """Build and install CMakeLists.txt under `folder`. Gives the install prefix."""
    prefix = folder / "install"
    shutil.rmtree(folder, ignore_errors=True)  # its cache names the last build's temporary environment
    settings = {
        "BUILD_TESTING": "OFF",
        "CMAKE_INSTALL_PREFIX": prefix,
        "CMAKE_PREFIX_PATH": ROS,
        "CMAKE_PROJECT_INCLUDE": SOURCE / "cmake/ros_wheels.cmake",
        "PYTHON_INSTALL_DIR": "python",
        "Python3_EXECUTABLE": sys.executable,
    }
    configure = ["-S", SOURCE, "-B", folder, *(f"-D{name}={value}" for name, value in settings.items())]
    for arguments in (configure, ["--build", folder, f"-j{os.cpu_count() or 1}"], ["--install", folder]):
        subprocess.run(["cmake", *arguments], check=True, env={**os.environ, "AMENT_PREFIX_PATH": str(ROS)})
    return prefix


class BuildMessages(build_ext):
    def run(self) -> None:
        prefix = run_cmake(Path(self.build_temp).resolve() / "ros")
        generated = prefix / "python/evaluator_ros"
        package = Path(SOURCE if self.editable_mode else self.build_lib, "evaluator_ros")
        (package / "msg").mkdir(exist_ok=True)
        for file in [*generated.glob("msg/*.py"), *generated.glob("*.so")]:
            file.replace(package / file.relative_to(generated))  # a copy would write into a running node's library
        # Type support libraries, executables, launch files and the index go where ROS looks: lib/ and share/.
        files = [file for top in ("lib", "share") for file in (prefix / top).rglob("*") if file.is_file()]
        self.distribution.data_files = self.get_finalized_command("install_data").data_files = [
            (str(file.parent.relative_to(prefix)), [os.path.relpath(file, SOURCE)]) for file in files
        ]


class CompiledDistribution(Distribution):
    """Declares what only `BuildMessages` adds: the wheel needs a platform tag, and an editable one the data."""

    def has_ext_modules(self) -> bool:
        return True

    def has_data(self) -> bool:
        return True


setup(
    packages=find_packages(),
    package_dir=FOLDERS,
    package_data={"": ["*"]},
    exclude_package_data={"": ["*.so"]},
    **({"cmdclass": {"build_ext": BuildMessages}, "distclass": CompiledDistribution} if ROS else {}),
)
