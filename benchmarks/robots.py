"""Is a robot's lag right? Simulated, on the voice and the engine families that no shipped model was trained on."""

import argparse
import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from evaluator_ros.api import Motion, load_model, score_files, score_motions
from evaluator_ros.core.signals.motion import POINTS
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.offline.simulator.actor import TALKER, draw_roles, perform
from evaluator_ros.offline.simulator.beats import LEFT_OUT
from evaluator_ros.offline.simulator.speech import RATE, Speech
from evaluator_ros.offline.simulator.voices import monologues, synthesiser
from evaluator_ros.printing import print_table

SECONDS, TEXTS = 120, 4
# What the hands and the head do, and the way of the strokes; None leaves it to chance, stroke by stroke.
CASES = {
    "down": ("beats", "still", (0, 0, -1)),
    "up": ("beats", "still", (0, 0, 1)),
    "forward": ("beats", "still", (1, 0, 0)),
    "back": ("beats", "still", (-1, 0, 0)),
    "outward": ("beats", "still", (0, 1, 0)),
    "inward": ("beats", "still", (0, -1, 0)),
    "any way": ("beats", "still", None),
    "nods": ("still", "beats", (0, 1, 0)),
    "turns": ("still", "beats", (0, 0, 1)),
    "tilts": ("still", "beats", (1, 0, 0)),
    "hands and head": ("beats", "beats", None),
    "hands, and a head that tracks a face": ("beats", "gaze", None),
    "hands, and random nods": ("beats", "random_beats", None),
    "nods, and canned arms": ("canned", "beats", (0, 1, 0)),
}
# The true lag of each recording in faults/robot.
FAULTS = {
    "outward_on_time": 0,
    "outward_early": -0.6,
    "down_on_time": 0,
    "down_slightly_late": 0.15,
    "nods_on_time": 0,
    "forward_right_handed": 0,
}


def two_voices(seed):
    """John as synthesised, and changed in pitch, tempo and timbre."""
    count, found = SECONDS * RATE, []
    for speech in itertools.islice(monologues(synthesiser("john"), 1.1 * SECONDS, np.random.default_rng(seed)), 2):
        found.append(Speech(speech.samples[:count], speech.stresses, speech.utterances))
    return found


def errors(speech, number, urdfs, models):
    """Of each model's lag, in each case. NaN where it gives none."""
    random, motions, lags = np.random.default_rng([1, number]), [], []
    for name, (hands, head, direction) in CASES.items():
        robot = read_urdf(
            TALKER if name == "tilts" else urdfs[random.integers(len(urdfs))], POINTS
        )  # Pepper cannot tilt
        way = {"direction": np.array(direction, float), "spread": 0} if direction else {"spread": 3}
        roles = draw_roles(hands, head, random.choice(LEFT_OUT), random)
        roles = [replace(role, style=replace(role.style, **way)) for role in roles]
        lags.append(random.uniform(-1, 1))
        joints = perform(robot, speech, *roles, random, lags[-1])
        motions.append(Motion(joints.times, robot.points(joints.positions), robot.tracked))
    found = [[one.verdict.lag for one in score_motions(speech.samples, RATE, motions, model=model)] for model in models]
    return np.subtract(found, lags)


def summary(found):
    sizes = np.abs(found)
    return (
        f"{np.mean(sizes <= 0.1):.1%}",
        int(np.sum(sizes > 0.25)),
        int(np.isnan(sizes).sum()),
        float(np.nanmax(sizes, initial=0)),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default="../shared", help="holds samples/ and faults/")
    parser.add_argument("--model", nargs="+", default=["default", "open"])
    parser.add_argument("--runs", type=int, default=32, help="of each case")
    options = parser.parse_args()
    models, robots = list(map(load_model, options.model)), options.shared / "samples/robots"
    urdfs = TALKER, robots / "pepper.urdf", robots / "naoV50.urdf"
    speeches = itertools.cycle(itertools.chain(*Parallel(-1)(map(delayed(two_voices), range(TEXTS)))))
    found = np.array(Parallel(-1)(delayed(errors)(next(speeches), run, urdfs, models) for run in range(options.runs)))
    for model, runs in zip(models, found.transpose(1, 2, 0), strict=True):
        print(f"\n{model.label}: simulated, {options.runs} runs of {SECONDS} s a case, true lags from -1 to +1 s")
        rows = [(name, *summary(case)) for name, case in (*zip(CASES, runs, strict=True), ("all", runs))]
        print_table(("", "within 0.1 s", "off by over 0.25 s", "no lag", "largest error (s)"), rows)

    def lag(name, model):
        folder = options.shared / "faults/robot"
        return score_files(folder / "voice.flac", folder / f"{name}.csv", urdf=urdfs[1], model=model).verdict.lag

    print("\nAnother author's engine")
    rows = [(name, true, *(lag(name, model) for model in models)) for name, true in FAULTS.items()]
    print_table(("", "true lag", *options.model), rows)


if __name__ == "__main__":
    main()
