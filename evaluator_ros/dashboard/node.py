"""The dashboard's side of ROS. It runs apart from the node that scores, so that no browser can hold that up."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from rclpy.node import Node
from std_srvs.srv import Trigger

from evaluator_ros.dashboard.board import Board
from evaluator_ros.messages import scores
from evaluator_ros.ros.clocks import steady_timer
from evaluator_ros.ros.inbox import Inbox

DEPTH = 200  # messages
REFRESH_SECONDS = 0.5


def listening_board(node: Node, may_reset: bool) -> Board:
    """A board that `node` keeps up to date."""
    topic = node.resolve_topic_name(scores.SCORE_TOPIC)
    namespace = PurePosixPath(topic).parent.parent
    resets = node.create_client(Trigger, scores.RESET_SERVICE)

    def reset() -> bool:
        if is_ready := bool(resets.service_is_ready()):
            resets.call_async(Trigger.Request())
        return is_ready

    board = Board(topic, lambda: node.count_publishers(topic), reset if may_reset else None)

    def on_diagnostics(message: Any) -> None:
        for status in message.status:  # every node of every robot reports on this one topic
            if status.name.endswith(scores.STATUS_NAME) and PurePosixPath(status.hardware_id).parent == namespace:
                board.add_status(status)

    def inbox(name: str, type_name: str, add: Callable[[Any], None]) -> Inbox:
        is_latched = type_name == scores.VERDICT
        return Inbox(node, name, [type_name], lambda _, message, __: add(message), depth=DEPTH, latched=is_latched)

    inboxes = [
        inbox(scores.SCORE_TOPIC, scores.GESTURE_SCORE, board.add_score),
        inbox(scores.DETAIL_TOPIC, scores.DETAIL, board.add_detail),
        inbox(scores.VERDICT_TOPIC, scores.VERDICT, board.add_verdict),
        inbox("/diagnostics", scores.DIAGNOSTICS, on_diagnostics),
    ]

    def refresh() -> None:
        for each in inboxes:
            each.refresh()

    steady_timer(node, REFRESH_SECONDS, refresh)
    return board
