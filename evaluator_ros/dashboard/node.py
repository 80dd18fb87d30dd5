"""The dashboard's own node, which only listens. No browser can hold up the node that scores."""

import os
import webbrowser
from pathlib import PurePosixPath
from threading import Thread
from typing import Any

from rclpy.node import Node

from evaluator_ros.dashboard.board import Board
from evaluator_ros.dashboard.server import serve
from evaluator_ros.messages.scores import GESTURE_SCORE, SCORE_TOPIC, UTTERANCE, UTTERANCE_TOPIC, VERDICT, VERDICT_TOPIC
from evaluator_ros.ros.clocks import steady_timer
from evaluator_ros.ros.inbox import Inbox

DIAGNOSTICS = "diagnostic_msgs/msg/DiagnosticArray"
STATUS_SUFFIX = ": gesture score"
DEPTH = 200  # messages
REFRESH_SECONDS = 0.5


def dashboard_node(port: int, open_browser: bool) -> Node:
    node = Node("evaluator_dashboard")
    topic = node.resolve_topic_name(SCORE_TOPIC)
    namespace = PurePosixPath(topic).parent.parent
    board = Board(topic)

    def on_diagnostics(_: str, message: Any, __: float) -> None:
        for status in message.status:  # every node of every robot reports on this one topic
            if status.name.endswith(STATUS_SUFFIX) and PurePosixPath(status.hardware_id).parent == namespace:
                board.set_status(status)

    inboxes = [
        Inbox(node, SCORE_TOPIC, [GESTURE_SCORE], lambda _, score, __: board.add_score(score), depth=DEPTH),
        Inbox(node, UTTERANCE_TOPIC, [UTTERANCE], lambda _, spoken, __: board.add_utterance(spoken), depth=DEPTH),
        Inbox(node, VERDICT_TOPIC, [VERDICT], lambda _, verdict, __: board.set_verdict(verdict), latched=True),
        Inbox(node, "/diagnostics", [DIAGNOSTICS], on_diagnostics, depth=DEPTH),
    ]

    def refresh() -> None:
        for inbox in inboxes:
            inbox.refresh()

    steady_timer(node, REFRESH_SECONDS, refresh)
    url = serve(board, port)
    node.get_logger().info(f"the dashboard is at {url}")
    if open_browser and os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:  # a text browser would take the terminal
        Thread(target=webbrowser.open, args=[url], daemon=True).start()
    return node
