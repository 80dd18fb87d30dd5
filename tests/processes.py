"""Real `evaluator` processes and a real node to talk to them with, all on loopback."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from tempfile import TemporaryFile
from unittest.mock import patch

from evaluator_ros.ros.loopback import loopback_environment

# A domain for each run of pytest, so that two runs on one machine do not hear each other.
ROS_ENVIRONMENT = {
    **loopback_environment(),
    "ROS_DOMAIN_ID": os.environ.get("ROS_DOMAIN_ID") or str(60 + os.getpid() % 40),
    "ROS_PYTHON_CHECK_FIELDS": "1",
}


def until(condition, seconds=30.0, wait=lambda: time.sleep(0.02)):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        wait()
    return value


class Process:
    """`evaluator` with these arguments, until the end of a `with` block. `output` holds stdout and stderr."""

    def __init__(self, *arguments, program=(sys.executable, "-m", "evaluator_ros"), cwd=None, environment=None):
        self._log = TemporaryFile()  # noqa: SIM115
        self.popen = subprocess.Popen(
            [*program, *map(str, arguments)],
            env=os.environ | ROS_ENVIRONMENT | (environment or {}),
            cwd=cwd,
            stdout=self._log,
            stderr=subprocess.STDOUT,
        )

    @property
    def output(self):
        return os.pread(self._log.fileno(), 10**7, 0).decode()

    def wait_for(self, pattern, seconds=30.0):
        until(lambda: re.search(pattern, self.output) or self.popen.poll() is not None, seconds)
        match = re.search(pattern, self.output)
        assert match, self.output
        return match

    def wait(self, seconds=30.0):
        return self.popen.wait(seconds)

    def stop(self, number=signal.SIGTERM):
        self.popen.send_signal(number)
        return self.wait(10)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.stop()
        finally:
            self.popen.kill()
            print(self.output)  # pytest shows it if the test failed
            self._log.close()


@contextmanager
def ros_node(namespace="/"):
    """A node in this process, with an executor of its own as `node.executor`."""
    import rclpy
    from rclpy.executors import SingleThreadedExecutor

    context = rclpy.Context()
    with patch.dict(os.environ, ROS_ENVIRONMENT):
        context.init()
        node = rclpy.create_node("test", namespace=namespace, context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    try:
        yield node
    finally:
        executor.shutdown()
        node.destroy_node()
        context.shutdown()


def spin_until(node, condition, seconds=30.0):
    return until(condition, seconds, lambda: node.executor.spin_once(timeout_sec=0.02))
