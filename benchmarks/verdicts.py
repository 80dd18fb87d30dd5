"""Are `synchrony`, `p_value` and `lag` honest? Every speaker is scored by a model that never met them."""

import numpy as np
from _corpus import RATE, Corpus, corpus_parser, frames_of, samples_of, show

from evaluator_ros.core.pipeline.evaluation import score_frames
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.files.motion import read_motion

MISMATCHES = 8


def verdict(model, speech, motion=None):
    motion = motion or speech
    return score_frames(model, [speech.with_motion_of(motion)]).verdict


def share(flags):
    return f"{100 * np.mean(flags):.1f} % of {len(flags)}"


def speakers(corpus):
    """Each speaker's clips end to end, as one session."""
    for group in sorted({clip.group for clip in corpus.frames}):
        clips = [clip for clip in corpus.frames if clip.group == group]
        yield corpus.stranger_to(group[0]), clips, Frames.join(corpus.frames[clip] for clip in clips)


def significance(corpus, random):
    for seconds in (10, 30, 60):
        size, matched, mismatched = seconds * FPS, [], []
        for model, _, whole in speakers(corpus):
            starts = np.arange(len(whole.f0) - size + 1)
            for start in starts[::size]:
                speech, far = whole.cut(start, start + size), starts[abs(starts - start) >= min(size, 10 * FPS)]
                matched.append(verdict(model, speech))
                others = random.choice(far, MISMATCHES) if len(far) else []
                mismatched += [verdict(model, speech, whole.cut(other, other + size)) for other in others]
        yield [
            seconds,
            *(share([each.p_value < 0.05 for each in side]) for side in (matched, mismatched)),
            *(float(np.nanmean([each.synchrony for each in side])) for side in (matched, mismatched)),
            *(share([np.isfinite(each.lag) for each in side]) for side in (matched, mismatched)),
        ]


def shifted(corpus, random):
    size, errors, habits, mocap = 30 * FPS, [], [], []
    for model, clips, whole in speakers(corpus):
        for start in range(FPS, len(whole.f0) - size - FPS, size // 2):
            habit = verdict(model, whole.cut(start, start + size)).lag
            for shift in random.integers(-FPS, FPS + 1, 3):
                motion = whole.cut(start - shift, start - shift + size)
                errors.append(verdict(model, whole.cut(start, start + size), motion).lag - shift / FPS)
                habits.append(habit)
        for frames in (corpus.frames[clip] for clip in clips):  # only motion capture comes in clips of a minute
            minutes = range(0, len(frames.f0) - 60 * FPS + 1, 60 * FPS)
            mocap += [verdict(model, frames.cut(start, start + 60 * FPS)).lag for start in minutes]
    errors, from_habit = np.abs(errors), np.abs(np.subtract(errors, habits))
    given = errors[np.isfinite(errors)]
    yield "given", share(np.isfinite(errors))
    yield "within 0.1 s of the shift", share(given <= 0.1)
    yield "within 0.25 s", share(given <= 0.25)
    yield "within 0.1 s of the shift plus the stretch's own lag", share(from_habit[np.isfinite(from_habit)] <= 0.1)
    yield "unshifted minutes of motion capture", " ".join(f"{lag:+.2f}" for lag in mocap)


def gated_robot(samples, animations, seconds, random, returns):
    """Utterances of 1 to 4 s, with an unrelated animation that plays only while they last."""
    sound, playing = [], []
    while sum(map(len, playing)) < seconds * FPS:
        talk, pause = random.integers(FPS, 4 * FPS), random.integers(FPS // 2, 2 * FPS)
        start = random.integers(len(samples) - talk * RATE // FPS)
        sound += [samples[start : start + talk * RATE // FPS], np.zeros(pause * RATE // FPS)]
        playing += [np.ones(talk), np.zeros(pause)]
    playing = np.concatenate(playing)
    clock = (random.uniform(0, animations.seconds) + np.cumsum(playing) / FPS) % animations.times[-1]
    points = np.stack([np.interp(clock, animations.times, axis) for axis in animations.points.reshape(-1, 6).T], 1)
    if returns:  # to a rest pose, in place of holding the last one
        blend = np.convolve(playing, np.ones(8) / 8)[: len(playing), None]
        points = blend * points + (1 - blend) * animations.points[0].ravel()
    return frames_of(np.concatenate(sound), Motion(np.arange(len(points)) / FPS, points.reshape(-1, 2, 3)))


def gated(corpus, robots, random):
    animations = read_motion(robots / "pepper_rebl.csv", urdf=robots / "pepper.urdf")
    voices = [(model, np.concatenate(list(map(samples_of, clips)))) for model, clips, _ in speakers(corpus)]
    for returns in (False, True):
        for seconds in (30, 120):
            verdicts = [
                verdict(model, gated_robot(samples, animations, seconds, random, returns))
                for model, samples in voices
                for _ in range(12)
                if len(samples) > 30 * RATE
            ]
            means = (float(np.mean([getattr(each, name) for each in verdicts])) for name in ("score", "synchrony"))
            significant = share([each.p_value < 0.05 for each in verdicts])
            yield "returns to rest" if returns else "holds its pose", seconds, *means, significant


def main():
    options = corpus_parser(__doc__).parse_args()
    corpus, random = Corpus(options), np.random.default_rng(0)
    header = [f"{name}, {side}" for name in ("p < 0.05", "synchrony", "lag") for side in ("matched", "mismatched")]
    show("Recordings", ["seconds", *header], significance(corpus, random))
    show("Lag, on 30 s with the motion shifted by up to 1 s", ("", ""), shifted(corpus, random))
    header = "between utterances it", "seconds", "score", "synchrony", "p < 0.05"
    show("Unrelated animations, gated by utterances", header, gated(corpus, options.shared / "samples/robots", random))


if __name__ == "__main__":
    main()
