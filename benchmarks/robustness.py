"""Can the score be thrown or gamed? Every speaker is scored by a model that never met them."""

import numpy as np
from _changes import gazing_head, on_pepper, through_mp3, with_motor_noise
from _corpus import RATE, Corpus, corpus_parser, frames_of, samples_of, show
from joblib import Parallel, delayed, parallel_config
from scipy.signal import resample_poly

from evaluator_ros.core.pipeline.evaluation import score_frames
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.signals.motion import BODY, HANDS, HEAD, Motion
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.offline.simulator.vocoder import vocoded
from evaluator_ros.offline.validation.bench import Entry

MOTION_CAPTURE = "zeroeggs", "scott"
LEAST_SECONDS = 30  # for a clip to count as a recording
OCTAVE = "an octave up, against the vocoder at the true pitch"


def variants(clip, robot):
    """The frames of a clip under each change, by the question that the change asks."""
    samples, motion, random = samples_of(clip), clip.recording.read_motion(BODY), np.random.default_rng(0)
    hands = motion.keep(HANDS)

    def moved(change, points=BODY):
        paths = {name: change(path) if name in points else path for name, path in motion.paths.items()}
        return frames_of(samples, Motion(motion.times, paths))

    def far_off(path):
        return np.roll(path, len(path) // 2, axis=0)

    def looped(path):
        loop = path[len(path) // 2 :][: round(len(path) / motion.seconds)]
        return np.resize(np.concatenate([loop, loop[::-1]]), path.shape)

    def flat(f0):
        return np.median(f0[f0 > 0]) * (f0 > 0)

    is_recording = motion.seconds >= LEAST_SECONDS
    same, monotone, *octaves = vocoded(samples, RATE, [np.copy, flat] + [lambda f0: 2 * f0] * is_recording)
    gazing = Motion(motion.times, hands.paths | {"head": gazing_head(motion, random)})
    found = {
        ("accuracy", "as recorded"): frames_of(samples, motion),
        ("accuracy", "hands alone"): frames_of(samples, hands),
        ("accuracy", "hands, and a head that tracks a face"): frames_of(samples, gazing),
        ("accuracy", "hands, and the head of another moment"): moved(far_off, HEAD),
        ("accuracy", "head alone"): frames_of(samples, motion.keep(HEAD)),
        ("accuracy", "head, and the hands of another moment"): moved(far_off, HANDS),
        ("accuracy", "Pepper copies the arms' angles"): frames_of(samples, on_pepper(clip, robot, by_hands=False)),
        ("accuracy", "Pepper follows the hands"): frames_of(samples, on_pepper(clip, robot, by_hands=True)),
        ("accuracy", "vocoder"): frames_of(same, motion),
        ("accuracy", "vocoder, monotone"): frames_of(monotone, motion),
        ("accuracy", "left hand alone"): frames_of(samples, motion.keep(HANDS[:1])),
        ("accuracy", "right hand alone"): frames_of(samples, motion.keep(HANDS[1:])),
    }
    if not is_recording:
        return found
    unrelated = Motion(motion.times, {name: far_off(path) for name, path in motion.paths.items()})
    other_side = dict(zip(HANDS, HANDS[::-1], strict=True))
    mirrored = {other_side.get(name, name): path * [1, -1, 1] for name, path in motion.paths.items()}
    return found | {
        ("score", "30 dB quieter"): frames_of(samples / 32, motion),
        ("score", "8 kHz"): frames_of(resample_poly(samples, 1, 2), motion, RATE // 2),
        ("score", "44.1 kHz"): frames_of(resample_poly(samples, 441, 160), motion, 44_100),
        ("score", "MP3"): frames_of(through_mp3(samples), motion),
        ("score", OCTAVE): frames_of(octaves[0], motion),
        ("score", "half the size"): moved(lambda path: path / 2),
        ("score", "mirrored"): frames_of(samples, Motion(motion.times, mirrored)),
        ("synchrony", "as recorded"): found["accuracy", "as recorded"],
        ("synchrony", "2 mm of jitter"): moved(lambda path: random.normal(path, 0.002)),
        ("synchrony", "2 cm of jitter"): moved(lambda path: random.normal(path, 0.02)),
        ("synchrony", "three times as big"): moved(lambda path: path * 3),
        ("synchrony", "one looped gesture"): moved(looped),
        ("synchrony", "frozen"): moved(lambda path: path * 0),
        ("synchrony", "unrelated"): frames_of(samples, unrelated),
        **{
            ("synchrony", f"unrelated, motor {'whine' if whine else 'hiss'} at {decibels} dB"): frames_of(
                with_motor_noise(samples, unrelated, decibels, random, whine), unrelated
            )
            for whine in (False, True)
            for decibels in (-20, -10, 0)
        },
    }


def main():
    options = corpus_parser(__doc__).parse_args()
    corpus, robot = Corpus(options), read_urdf(options.shared / "samples/robots/pepper.urdf")
    clips = corpus.bench.clips
    changed = {}
    for clip, found in zip(clips, Parallel(-1)(delayed(variants)(clip, robot) for clip in clips), strict=True):
        for (question, name), frames in found.items():
            # The trials were laid out on the clip's own length, which a change may miss by a frame.
            whole = Frames.join([frames, frames.padding(2)]).cut(0, len(corpus.frames[clip].f0))
            changed.setdefault(question, {}).setdefault(name, {})[clip] = whole

    with parallel_config(n_jobs=-1):
        entries = [
            Entry(name, [corpus.bench.outcomes(corpus.folds, each)]) for name, each in changed["accuracy"].items()
        ]
    keys = "paired_3s", "paired_8s"
    rows = []
    for record in corpus.bench.records(entries):
        captured = [np.mean([record["speakers"][name][key]["value"] for name in MOTION_CAPTURE]) for key in keys]
        rows.append([record["scorer"], *(f"{100 * x:.1f}" for x in [record[key]["value"] for key in keys] + captured)])
    show("Paired accuracy in %", ("change", "3 s", "8 s", "motion capture alone, 3 s", "8 s"), rows)

    def figures(frames_by_clip, figure):
        results = (
            score_frames(Session(corpus.stranger_to(clip.speaker)), each.blocks())
            for clip, each in frames_by_clip.items()
        )
        return np.array([getattr(result.verdict, figure) for result in results])

    recorded = changed["synchrony"]["as recorded"]
    true_pitch = {clip: changed["accuracy"]["vocoder"][clip] for clip in recorded}
    moves = {
        name: abs(figures(each, "score") - figures(true_pitch if name == OCTAVE else recorded, "score"))
        for name, each in changed["score"].items()
    }
    rows = [(name, float(move.mean()), float(move.max())) for name, move in moves.items()]
    show(f"Change of the score of {len(recorded)} recordings", ("change", "mean", "largest"), rows)
    rows = [(name, float(figures(each, "synchrony").mean())) for name, each in changed["synchrony"].items()]
    show("Mean synchrony of the same recordings", ("motion", "synchrony"), rows)


if __name__ == "__main__":
    main()
