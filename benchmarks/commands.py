"""The other commands, Python calls and pages, on a minute and on an hour of a simulated robot.

Commands are timed as whole processes, and pages in Chromium until their timeline is drawn.
"""

import argparse
import os
import shutil
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from _long import EVALUATOR, cost
from playwright.sync_api import sync_playwright

from evaluator_ros.api import load_model, score_files, score_motions
from evaluator_ros.bags import topics
from evaluator_ros.bags.bag import open_bag
from evaluator_ros.core.signals.motion import POINTS
from evaluator_ros.dashboard.board import Board
from evaluator_ros.dashboard.server import listen, serve
from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.motion import read_motion
from evaluator_ros.messages.scores import GESTURE_SCORE, VERDICT
from evaluator_ros.printing import print_table

SECONDS = (60, 3600)
ANY_VERDICT = (0, 3, 4)
OFFLINE = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def seconds_of(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start, None


def commands(folder, seconds, seed):
    robot = "--hands", "beats", "--head", "beats", "--seed", seed
    yield "simulate", cost(*EVALUATOR, "simulate", "--out", folder, "--seconds", seconds, *robot)
    take = folder / "voice_0.flac", folder / "joints_0.csv", "--urdf", folder / "robot_0.urdf"
    yield "score, joint angles", cost(*EVALUATOR, "score", *take)
    for option, name in {"--strokes": "s.csv", "--csv": "w.csv", "--report": "a.html", "--bag": "scores"}.items():
        yield f"score {option}", cost(*EVALUATOR, "score", *take, option, folder / name)
    yield "score, a bag of logged scores", cost(*EVALUATOR, "score", folder / "scores")
    yield "check --junit", cost(*EVALUATOR, "check", *take, "--junit", folder / "a.xml", codes=ANY_VERDICT)
    clips = folder.with_suffix(".clips")
    cost(*EVALUATOR, "simulate", "--out", clips, "--clips", seconds // 20, "--seconds", 20, *robot)
    yield "check, a table of 20 s clips", cost(*EVALUATOR, "check", clips / "clips.csv", codes=ANY_VERDICT)


def calls(folder):
    files, urdf = (folder / "voice_0.flac", folder / "joints_0.csv"), folder / "robot_0.urdf"
    audio, motion = open_audio(files[0]), read_motion(files[1], points=POINTS, urdf=urdf)
    yield "score_files", seconds_of(score_files, *files, urdf=urdf)
    yield "score_motions", seconds_of(score_motions, audio.read(), audio.rate, [motion])


def pages(folder, page):
    def show(url):
        page.goto(url)
        page.wait_for_selector(".plot.score .curve", state="attached")

    board = Board("/evaluator/score", lambda: 1, None)
    with open_bag(folder / "scores") as bag:
        for topic, message, _ in bag.messages(topics.of_type(bag, [GESTURE_SCORE, VERDICT])):
            (board.add_verdict if topic.type_name == VERDICT else board.add_score)(message)
    url, key = serve(board, listen(0), open_browser=False), board.now()["sessions"][-1]["key"]
    yield "the report opens", seconds_of(show, (folder / "a.html").as_uri())
    yield "the dashboard opens", seconds_of(show, url)
    page.goto("about:blank")
    yield "it refreshes", seconds_of(page.request.get, f"{url}sessions/{key}/from/{10**8}")
    yield "its report downloads", seconds_of(page.request.get, f"{url}sessions/{key}/report")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=19)
    seed, costs, chromium = parser.parse_args().seed, defaultdict(list), os.environ.get("CHROMIUM")
    load_model()
    with sync_playwright() as playwright, TemporaryDirectory() as scratch:
        page = playwright.chromium.launch(executable_path=chromium or shutil.which("chromium"), args=OFFLINE).new_page()
        for seconds in SECONDS:
            folder = Path(scratch, str(seconds))
            for rows in (commands(folder, seconds, seed), calls(folder), pages(folder, page)):
                for name, figures in rows:
                    costs[name] += figures
            print(f"{open_audio(folder / 'voice_0.flac').seconds:.0f} s were simulated for {seconds}")
    print_table(
        ("", "a minute: seconds", "MB", "an hour: seconds", "MB"), ([name, *row] for name, row in costs.items())
    )


if __name__ == "__main__":
    main()
