"""A real node in a namespace of its own, with everything around it that a test needs."""

import itertools
import os
import sys
from contextlib import contextmanager

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from processes import Process, ros_node, spin_until
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile
from rosgraph_msgs.msg import Clock
from scenes import T0
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from traffic import joints

from evaluator_ros.core.model.windows import State
from evaluator_ros.messages.stamps import to_seconds
from evaluator_ros.msg import AudioChunk, GestureScore, Utterance, Verdict

NUMBERS = itertools.count()
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Stand:
    def __init__(self, node, process):
        self.node, self.process = node, process
        self.scores, self.utterances, self.statuses, self.verdicts = [], [], [], []
        self.score_subscription = node.create_subscription(GestureScore, "evaluator/score", self.scores.append, 2000)
        node.create_subscription(Utterance, "evaluator/utterance", self.utterances.append, 100)
        node.create_subscription(Verdict, "evaluator/verdict", self.verdicts.append, 100)
        node.create_subscription(DiagnosticArray, "diagnostics", lambda array: self.statuses.extend(array.status), 100)
        self.joints = node.create_publisher(JointState, "joint_states", 2000)
        self.description = node.create_publisher(String, "robot_description", LATCHED)

    def until(self, condition):
        def met():
            assert self.process.popen.poll() is None, f"the node ended with {self.process.popen.returncode}"
            return condition()

        return spin_until(self.node, met, 60)

    @property
    def values(self):
        """The latest diagnostics."""
        status = self.statuses[-1] if self.statuses else None
        return {pair.key: pair.value for pair in status.values} | {"message": status.message} if status else {}

    def until_reported(self, key, text):
        self.until(lambda: text == self.values.get(key) or (key == "message" and text in self.values.get(key, "")))

    def publisher(self, message_class, topic, qos=2000):
        publisher = self.node.create_publisher(message_class, topic, qos)
        self.until(publisher.get_subscription_count)
        return publisher

    def call(self, service_class, name, **fields):
        client = self.node.create_client(service_class, name)
        self.until(client.service_is_ready)
        future = client.call_async(service_class.Request(**fields))
        self.until(future.done)
        return future.result()

    def set_parameter(self, name, value):
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        return self.call(SetParameters, "evaluator/set_parameters", parameters=parameters).results[0]

    def stop_clock_at_start(self, urdf):
        """With `use_sim_time`: whatever is sent from now on arrives at T0, however loaded the machine is."""
        self.description.publish(String(data=urdf))
        clock, message = self.publisher(Clock, "clock"), Clock()
        message.clock.sec = int(T0)

        def ready():
            clock.publish(message)
            return self.values.get("links") and "/clock" not in self.values["message"]

        self.until(ready)

    def move(self, scene):
        """Sends the scene's joint states as fast as the node takes them. Its time follows their stamps."""
        self.until(self.joints.get_subscription_count)
        for number, one in enumerate(joints(scene, np.arange(0, scene.seconds + 2.5, 0.02))):
            self.joints.publish(one.serialized())
            if number % 100 == 0 and number > 100:
                self.until_scored(one.arrival - 3)
        self.until_scored(T0 + scene.seconds)

    def perform(self, scene, chunks):
        self.stop_clock_at_start(scene.urdf)
        self.until(lambda: self.node.count_subscribers("audio"))
        audio = self.node.create_publisher(AudioChunk, "audio", 2000)  # and no wait: the first words must not be lost
        for one in chunks:
            audio.publish(one.serialized())
        self.until_reported("audio messages", str(len(chunks)))
        self.move(scene)

    def until_scored(self, time):
        self.until(lambda: self.scores and to_seconds(self.scores[-1].header.stamp) >= time)

    def mean_score(self):
        return np.mean([score.score for score in self.scores if score.state == State.OK])


@contextmanager
def stand(environment=None, program=(sys.executable, "-m", "evaluator_ros"), **parameters):
    namespace = f"/stand_{os.getpid()}_{next(NUMBERS)}"
    arguments = ["-r", f"__ns:={namespace}", "-r", "/diagnostics:=diagnostics", "-r", "/clock:=clock"]
    arguments += [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
    process = Process("node", "--ros-args", *arguments, program=program, environment=environment)
    with process, ros_node(namespace) as node:
        yield Stand(node, process)
        assert process.stop() == 0
        assert "Traceback" not in process.output
