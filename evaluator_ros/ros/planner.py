"""The gesture planner: words in, timed signs out."""

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node
from std_msgs.msg import Header, String

from evaluator_ros import msg
from evaluator_ros.errors import InputError
from evaluator_ros.ros.inbox import Inbox
from evaluator_ros.signs.annotations import WORDS_PER_MINUTE, Annotation, time_text
from evaluator_ros.signs.planner import SHIPPED_PLANNERS, load_planner

# Each parameter's default and description.
PARAMETERS = {
    "model": (SHIPPED_PLANNERS[0], f"{' or '.join(SHIPPED_PLANNERS)}, or the path of a model from `signs train`."),
    "words_per_minute": (WORDS_PER_MINUTE, "The speaking rate of plain text that does not state its own."),
    "balance": (-1.0, "How far to favour rare signs, from 0 to 1. If negative, the model's own."),
}
QUEUE_DEPTH = 100
REFRESH_SECONDS = 0.2
MOST_CHARACTERS = 200_000  # hours of speech


class PlannerNode(Node):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("signs_planner")
        values = {}
        for name, (default, description) in PARAMETERS.items():
            descriptor = ParameterDescriptor(description=description, dynamic_typing=True, read_only=True)
            values[name] = self.declare_parameter(name, default, descriptor).value
        try:
            self._words_per_minute, balance = float(values["words_per_minute"]), float(values["balance"])
        except (TypeError, ValueError):
            raise InputError("words_per_minute and balance must be numbers.") from None
        self._balance = None if balance < 0 else balance
        self._planner = load_planner(str(values["model"]))
        if self._planner.spec.encoding.prosody:
            raise InputError("the planner gets no audio. Train its model with --no-prosody.")
        self._plan(msg.Words(text="ready"))  # loads the tagger, and refuses wrong parameters now

        self._plans = self.create_publisher(msg.SignPlan, "signs/plan", QUEUE_DEPTH)
        self._inboxes = [
            Inbox(self, "signs/words", ["evaluator_ros/msg/Words"], self._on_words, depth=QUEUE_DEPTH),
            Inbox(self, "signs/text", ["std_msgs/msg/String"], self._on_text, depth=QUEUE_DEPTH),
        ]
        self.create_timer(REFRESH_SECONDS, self._follow_publishers)
        self.get_logger().info(f"planning with {self._planner.label}: {', '.join(self._planner.spec.signs)}")

    def _follow_publishers(self) -> None:
        for inbox in self._inboxes:
            inbox.refresh()
            if inbox.fault:
                self.get_logger().error(inbox.fault, throttle_duration_sec=10.0)

    def _on_text(self, type_name: str, message: String, arrival: float) -> None:
        header = Header(stamp=self.get_clock().now().to_msg())
        self._on_words(type_name, msg.Words(header=header, text=message.data), arrival)

    def _on_words(self, _type_name: str, message: msg.Words, _arrival: float) -> None:
        plan = msg.SignPlan(header=message.header, model=self._planner.label)
        try:
            plan.signs = self._plan(message)
        except InputError as error:
            plan.error = str(error)
            self.get_logger().error(plan.error)
        self._plans.publish(plan)

    def _plan(self, message: msg.Words) -> list[msg.Sign]:
        if len(message.text) + sum(len(word.text) + 1 for word in message.words) > MOST_CHARACTERS:
            raise InputError(f"the utterance is longer than the limit of {MOST_CHARACTERS:,} characters.")
        words = [Annotation(word.start, word.end, word.text) for word in message.words]
        if words and not any(word.end for word in words):
            raise InputError("the words have no times. Give their start and end, or send them as text.")
        words = words or time_text(message.text, message.words_per_minute or self._words_per_minute)
        return [msg.Sign(**sign._asdict()) for sign in self._planner.plan(words, balance=self._balance)]
