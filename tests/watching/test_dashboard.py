import socket
from http.client import HTTPConnection
from math import nan
from pathlib import Path
from xml.etree import ElementTree

import psutil
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from playwright.sync_api import expect
from processes import Process, ros_node, until
from rclpy.qos import qos_profile_sensor_data

from evaluator_ros.dashboard.board import LISTED_UTTERANCES, Board
from evaluator_ros.msg import GestureScore, Utterance, Verdict

HOSTILE = '<img src=x onerror="window.broken=1"></p><script>window.broken=1</script>'


def score(second, **fields):
    message = GestureScore(**{"synchrony": nan, "p_value": nan, "lag": nan} | fields)
    message.header.stamp.sec = second
    return message


def status(node, cause, fault):
    facts = {"state": "NO_MOTION", "cause": cause, "sentence": "Too late."}
    return DiagnosticStatus(
        level=DiagnosticStatus.WARN,
        name=f"{node[1:]}: gesture score",
        hardware_id=node,
        message=f"{fault}; Too late.",
        values=[KeyValue(key=key, value=value) for key, value in facts.items()],
    )


def dashboard(port=0):
    return Process("dashboard", "--port", port, "--ros-args", "-r", "__ns:=/watched")


def port_of(process):
    return int(process.wait_for(r"http://127.0.0.1:(\d+)/")[1])


def test_page_keeps_names_as_text_and_outlives_the_node_and_the_server(page):
    with dashboard() as server, ros_node("/watched") as node:
        port = port_of(server)
        page.goto(f"http://127.0.0.1:{port}/")
        expect(page.locator("#status")).to_contain_text("nothing arrives on /watched/evaluator/score")

        scores = node.create_publisher(GestureScore, "evaluator/score", qos_profile_sensor_data)
        verdicts = node.create_publisher(Verdict, "evaluator/verdict", 10)
        diagnostics = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        statuses = [status("/watched/evaluator", HOSTILE, f"fault {HOSTILE}"), status("/other/evaluator", "no", "no")]

        def shows_the_cause():
            scores.publish(score(7, state=GestureScore.NO_MOTION, score=nan, synchrony=0.01, p_value=0.4, lag=0.5))
            diagnostics.publish(DiagnosticArray(status=statuses))
            verdicts.publish(Verdict(sentence=f"No gestures: {HOSTILE}", model=HOSTILE))
            return page.inner_text("#status") == f"No score: {HOSTILE}" and HOSTILE in page.inner_text("#source")

        until(shows_the_cause)
        assert page.inner_text("#faults") == f"fault {HOSTILE}"
        assert page.inner_text("#verdict") == f"No gestures: {HOSTILE}"  # as the node said it, whatever the figures
        assert page.evaluate("window.broken") is None

        assert server.stop() == 0
        expect(page.locator("#status")).to_contain_text("Reconnecting")
        with dashboard(port):
            expect(page.locator("#status")).to_contain_text("Is the node running?", timeout=30_000)


def test_server_answers_this_machine_alone():
    with dashboard() as server:
        port = port_of(server)
        assert {link.laddr.ip for link in psutil.Process(server.popen.pid).net_connections()} == {"127.0.0.1"}

        def get(path, host):
            connection = HTTPConnection("127.0.0.1", port, timeout=10)
            connection.request("GET", path, headers={"Host": host})
            return connection.getresponse().status

        with socket.create_connection(("127.0.0.1", port)) as slow_browser:
            slow_browser.sendall(b"GET /plotly.js HTTP/1.1\r\nHost: localhost\r\n\r\n")  # and never reads
            assert get("/board", "localhost:9000") == 200
        assert get("/board", "rebound.example") == 403
        assert get("/../board.py", "localhost") == 404


def test_a_taken_port_gets_one_message():
    with socket.create_server(("127.0.0.1", 0)) as taken, dashboard(taken.getsockname()[1]) as server:
        assert server.wait() == 1
        assert len(server.output.splitlines()) == 1
        assert "--port" in server.output


def test_board_stays_small_and_starts_again_when_time_jumps_back():
    board = Board("/evaluator/score")
    for second in range(1000, 3000):
        board.add_score(score(second, score=0.75, f0=nan))
        board.add_utterance(Utterance())
    shown = board.snapshot()
    assert (len(shown["time"]), len(shown["utterances"])) == (600, LISTED_UTTERANCES)
    assert (shown["time"][-1], shown["score"][-1], shown["f0"][-1], shown["cause"]) == (1999, 0.75, None, "")

    board.add_score(score(5, state=200))
    shown = board.snapshot()
    assert (shown["time"], shown["utterances"], shown["cause"]) == ([0], [], "unknown state")


def test_plotjuggler_layout_names_real_fields():
    layout = ElementTree.parse(Path(__file__).parents[2] / "config/plotjuggler.xml")
    curves = {curve.get("name").removeprefix("/evaluator/score/") for curve in layout.iter("curve")}
    assert {"score", "synchrony"} < curves <= set(GestureScore.get_fields_and_field_types())
