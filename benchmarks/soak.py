"""A long life with faults: robot time through the pipeline, then real time through the node.

The full run is `python benchmarks/soak.py --hours 24 --minutes 20`.
"""

import itertools
import signal
import threading
import time
from collections import defaultdict
from contextlib import ExitStack

import _pepper
import psutil
from _pepper import RATE, Pepper, argument_parser, evaluator_node, running, stamped, start_ros
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import JointState

from evaluator_ros.core.model.windows import State
from evaluator_ros.core.pipeline.live import LivePipeline
from evaluator_ros.core.timing.grid import FPS, WINDOW_FRAMES, WINDOW_REACH
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.files.model_file import load_model
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.messages.stamps import to_seconds
from evaluator_ros.msg import GestureScore

START = 1.7e9
PIPELINE_PERIOD, NODE_PERIOD = 300, 25  # seconds between faults
FAULT_SECONDS = 4


class Watch:
    """Follows the windows, whose times are on the robot's clock, from one fault to the next."""

    def __init__(self):
        self.resumed_after = defaultdict(float)
        self.windows = self.lost = 0
        self.memory = []
        self._fault, self._mended, self._last = "start", None, None

    def fault_begins(self, name):
        if self._mended is not None and self._last is None:
            self.resumed_after[self._fault] = float("inf")
        self._fault, self._mended, self._last = name, None, None

    def fault_ends(self, time):
        self._mended = time

    def window(self, time, state):
        self.windows += 1
        if self._last is not None:
            self.lost += abs(time - self._last - 1 / FPS) > 1e-3 or state > State.STILL
            self._last = time
        elif self._mended is not None and 0 <= time - self._mended < 20 and state == State.OK:
            # Its score is out once its last frame is in.
            wait = time + (WINDOW_REACH + 1) / FPS - self._mended
            self.resumed_after[self._fault], self._last = max(self.resumed_after[self._fault], wait), time

    def report(self, title):
        settled = self.memory[len(self.memory) // 4 :]
        print(f"{title}: {self.windows:,} windows, {self.lost} lost while both streams flowed")
        print(f"  memory after the first quarter: {min(settled) / 1e6:.1f} to {max(settled) / 1e6:.1f} MB")
        print(f"  longest wait for a score after each fault, pauses included (a window: {WINDOW_FRAMES / FPS} s):")
        print("\n".join(f"    {name}: {seconds:.2f} s" for name, seconds in self.resumed_after.items()), flush=True)


def soak_pipeline(shared, hours):
    pepper, live, watch = Pepper(shared), LivePipeline(Session(load_model())), Watch()
    live.set_body(read_urdf(pepper.urdf, live.model.spec.points))
    faults = itertools.cycle(["no joints", "no audio", "stall and burst", "clock back", "clock forward"])
    fault, clock, next_fault, mends, next_step = "", START, PIPELINE_PERIOD, 0.0, 0.0
    for due, topic, data in pepper.events(pepper.chunks, pepper.poses.tolist()):
        if due >= hours * 3600:
            break
        if due >= next_fault:
            fault, next_fault = next(faults), next_fault + PIPELINE_PERIOD
            clock += {"clock back": -1000, "clock forward": 3000}.get(fault, 0)
            mends = due if "clock" in fault else due + FAULT_SECONDS
            watch.fault_begins(fault)
            watch.fault_ends(clock + mends)
            watch.memory.append(psutil.Process().memory_info().rss)
        active = fault if due < mends else ""
        arrival = START + (mends if active == "stall and burst" else due)
        if due >= next_step:
            next_step += 1
            for window in live.advance(START + due).windows.tolist():
                watch.window(*window[:2])
        if topic == "audio" and active != "no audio":
            live.add_audio(data, RATE, clock + due, arrival)
        elif topic == "joint_states" and active != "no joints":
            live.add_joints(pepper.names, data, clock + due, arrival)
    watch.report(f"{hours:g} hours through the pipeline")


def soak_node(shared, minutes):
    node, watch, messages = start_ros("soak"), Watch(), set()
    node.create_subscription(
        GestureScore, "evaluator/score", lambda s: watch.window(to_seconds(s.header.stamp), s.state), 500
    )
    node.create_subscription(DiagnosticArray, "/diagnostics", lambda array: messages.add(array.status[0].message), 10)
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    listener = threading.Thread(target=executor.spin, daemon=True)
    listener.start()
    other_joints = next(data for _, topic, data in Pepper(shared).serialized() if topic == "joint_states")
    faults = itertools.cycle(["killed", "stall and burst", "clock back", "node frozen", "clock forward", "overload"])
    with evaluator_node(shared) as evaluator, ExitStack() as robots:

        def restart_robot(clock):
            robots.close()
            robot = robots.enter_context(running(_pepper.__file__, shared, f"--clock={clock}"))
            robot.stdout.readline()
            return robot

        clock, end = 0, time.monotonic() + 60 * minutes
        robot = restart_robot(clock)
        watch.fault_ends(time.time())
        while time.monotonic() < end:
            time.sleep(NODE_PERIOD)
            watch.memory.append(psutil.Process(evaluator.pid).memory_info().rss)
            watch.fault_begins(fault := next(faults))
            if fault in ("stall and burst", "node frozen"):
                freeze(evaluator if "node" in fault else robot)
            elif fault == "overload":
                flood(node, stamped(other_joints.replace(b"Shoulder", b"Tailbone").replace(b"Elbow", b"Ankle"), 0))
            else:
                clock += {"clock back": -1000, "clock forward": 3000}.get(fault, 0)
                robot = restart_robot(clock)
            watch.fault_ends(time.time() + clock)
        time.sleep(10)
        watch.fault_begins("end")
    watch.report(f"{minutes:g} minutes through the node")
    print(f"  it reported overload: {any('overloaded' in message for message in messages)}")
    executor.shutdown()
    listener.join()


def freeze(process):
    process.send_signal(signal.SIGSTOP)
    time.sleep(FAULT_SECONDS)
    process.send_signal(signal.SIGCONT)


def flood(node, message):
    publisher, end = node.create_publisher(JointState, "joint_states", 500), time.monotonic() + FAULT_SECONDS
    while time.monotonic() < end:
        publisher.publish(message)
    node.destroy_publisher(publisher)


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--hours", type=float, default=2, help="of robot time through the pipeline")
    parser.add_argument("--minutes", type=float, default=4, help="through the node")
    options = parser.parse_args()
    if options.hours:
        soak_pipeline(options.shared, options.hours)
    if options.minutes:
        soak_node(options.shared, options.minutes)


if __name__ == "__main__":
    main()
