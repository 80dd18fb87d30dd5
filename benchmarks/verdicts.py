"""Is the verdict never fooled, and quick? It is read at every refresh, since `events` holds each change of it.

Robots are simulated, in a voice and engine families left out of training. Each person is scored by a model that never
met them. Times to a verdict are seconds of speech, from the change until it is announced.
"""

import copy
from collections import defaultdict
from itertools import chain

import numpy as np
from _corpus import Corpus, corpus_parser, samples_of, share, show
from _robots import Robot, frames_of, heard, john, monologue, under_hum
from joblib import Parallel, delayed

from evaluator_ros.api import load_model
from evaluator_ros.core.pipeline.driver import frame_motion
from evaluator_ros.core.pipeline.evaluation import Evaluation, Progress
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.signals.motion import POINTS, Motion
from evaluator_ros.core.timing.grid import FPS, WINDOW_REACH
from evaluator_ros.core.verdict.results import FOLLOWING, ON_TIME
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.demo.acts import ACTS, demo_speech
from evaluator_ros.files.motion import read_motion, read_urdf
from evaluator_ros.offline.simulator import actor
from evaluator_ros.offline.simulator.speech import RATE, Speech, join

SESSION_SECONDS, SCRIPT_SECONDS, CHANGE_SECONDS = 1800, 40, 150
LEAST_PERSON_SECONDS = 100


class Watch:
    """Plays frames to a session, and tells time in seconds of speech."""

    def __init__(self, model, *parts):
        self._evaluation, self._steps = Evaluation(Session(model)), []
        self.session = self._evaluation.session
        for frames in parts:
            self.play(frames)

    def play(self, frames):
        """Gives the session's time at which they begin."""
        start = sum(len(step.windows) for step in self._steps) / FPS
        self._steps += map(self._evaluation.push, frames.blocks())
        return start

    def branch(self):
        return copy.deepcopy(self, {id(self.session.model): self.session.model})

    @property
    def events(self):
        return self.session.summary().events

    def until(self, verdict, start=0.0, end=np.inf):
        """Infinite if it does not come."""
        time = next((event.time for event in self.events if event.verdict == verdict and start < event.time < end), 0)
        spoken = np.isin(Progress.join(self._steps).windows["state"][WINDOW_REACH:], (0, 3))
        return spoken[round(start * FPS) : round(time * FPS)].sum() / FPS if time else np.inf

    def ever(self, *verdicts):
        return any(event.verdict in verdicts for event in self.events)


def times(name, seconds, within=60):
    return name, f"{np.median(seconds):.0f}", within, share(np.less_equal(seconds, within))


def verdict_of(lag):
    return "late" if lag > ON_TIME else "early" if lag < -ON_TIME else "in_time"


def gated_animations(shared, speech, random, returns, delay):
    """Pepper's own stock animations, played while an utterance lasts. Between them it holds, or returns to rest."""
    robots = shared / "samples/robots"
    stock, clock = (
        read_motion(robots / "pepper_rebl.csv", urdf=robots / "pepper.urdf"),
        np.arange(0, speech.seconds, 0.05),
    )
    playing = np.searchsorted(speech.utterances.ravel(), clock - delay) % 2
    played = (random.uniform(0, stock.seconds) + np.cumsum(playing) * 0.05) % stock.times[-1]
    points = np.stack([np.interp(played, stock.times, axis) for axis in stock.points.reshape(-1, 6).T], 1)
    blend = np.convolve(playing, np.ones(8) / 8)[: len(playing), None] if returns else 1
    return Motion(clock, (blend * points + (1 - blend) * stock.points[0].ravel()).reshape(-1, 2, 3))


def repeated(speech, motion, random):
    """The script over and over, with other pauses between, and with the motion starting up to 0.1 s late."""
    count = int(SESSION_SECONDS / (speech.seconds + 1.75))
    pauses = random.uniform(0.5, 3, count)
    starts = np.cumsum(pauses + speech.seconds) - speech.seconds + random.uniform(0, 0.1, count)
    clock = np.concatenate([[0], *(motion.times + start for start in starts)])
    paths = {name: np.concatenate([path[:1], *[path] * count]) for name, path in motion.paths.items()}
    return join([speech] * count, pauses), Motion(clock, paths)


def fooled(options, number):
    """Whether each kind of unrelated robot ever gets a positive verdict in half an hour."""
    model, random = load_model(options.model), np.random.default_rng([1, number])
    speech = monologue(john(options.cache), SESSION_SECONDS, random, changed=number % 2)
    sounds = {"": heard(model, speech), ", under hum": heard(model, under_hum(speech, random))}
    robot, delay = Robot.draw(options.shared, random), random.uniform(0.1, 1.5)
    motions = {
        "random beats within utterances": robot.doing("random_beats").motion(speech),
        "canned animations that hold": robot.doing("canned", retraction=np.inf).motion(speech),
        "canned animations that return to rest": robot.doing("canned", retraction=0.5).motion(speech),
        "either, delayed by 0.1 to 1.5 s": robot.doing("canned").motion(speech, delay),
        "Pepper's stock animations, in the same four ways": gated_animations(
            options.shared, speech, random, number % 4 > 1, delay * (number % 8 > 3)
        ),
    }
    found = {}
    for name, motion in motions.items():
        seen = frame_motion(model.spec, motion)
        found |= {name + noise: Watch(model, Frames.pair(sound, seen)) for noise, sound in sounds.items()}
    script = monologue(john(options.cache), SCRIPT_SECONDS, random)
    speech, motion = repeated(script, robot.doing(random.choice(["random_beats", "canned"])).motion(script), random)
    for noise, sound in (("", speech), (", under hum", under_hum(speech, random))):
        found[f"a script of 40 s, repeated{noise}"] = Watch(model, frames_of(model, heard(model, sound), motion))
    return {name: (watch.ever(*FOLLOWING), watch.until("unrelated")) for name, watch in found.items()}


def first_verdicts(options, number):
    model, random, found = load_model(options.model), np.random.default_rng([2, number]), []
    speech = monologue(john(options.cache), CHANGE_SECONDS, random, changed=number % 2)
    sound = heard(model, speech)
    for lag in (0, 0, random.uniform(-0.2, 0.2), *(random.choice([-1, 1], 3) * random.uniform(0.3, 2.5, 3))):
        watch = Watch(model, frames_of(model, sound, Robot.draw(options.shared, random).motion(speech, lag)))
        verdict, wrong = watch.session.current(), {*FOLLOWING, "unrelated"} - {verdict_of(lag)}
        covered = verdict.lag_low <= lag <= verdict.lag_high if np.isfinite(verdict.lag) else None
        found.append((watch.until(verdict_of(lag)), watch.ever(*wrong), covered))
    return found


def changes(options, number, minutes):
    """The times to name each change and the recovery from it, and the false changes before."""
    model, random = load_model(options.model), np.random.default_rng([3, number, minutes])
    robot, found = Robot.draw(options.shared, random), {}
    speeches = [monologue(john(options.cache), seconds, random) for seconds in (60 * minutes, *[CHANGE_SECONDS] * 2)]
    before, during, after = (heard(model, speech) for speech in speeches)
    good = Watch(model, frames_of(model, before, robot.motion(speeches[0])))
    mended = frames_of(model, after, robot.motion(speeches[2]))
    faults = {
        "late": robot.motion(speeches[1], 0.6),
        "unrelated": robot.doing(random.choice(["random_beats", "canned"])).motion(speeches[1]),
        "still": robot.frozen().motion(speeches[1]),
    }
    for verdict, motion in faults.items():
        watch = good.branch()
        start, end = watch.play(frames_of(model, during, motion)), watch.play(mended)
        found[f"to {verdict}"] = watch.until(verdict, start, end)
        if found[f"to {verdict}"] < np.inf:
            found[f"back from {verdict}"] = watch.until("in_time", end)
    verdicts = [event.verdict for event in good.events]
    settled = verdicts[verdicts.index("in_time") :] if "in_time" in verdicts else []
    return found, sum(verdict != "in_time" for verdict in settled)


def person(model, whole, humming, number):
    """Their own motion from some starting point on, a shift of it, and half an hour with other motion of theirs."""
    random, frames, twice = np.random.default_rng([4, number]), len(whole.f0), Frames.join([whole] * 3)
    start, shift = FPS + random.integers(frames), random.integers(-FPS, FPS + 1)
    own = twice.cut(start, start + frames)
    watch, shifted = (
        Watch(model, own),
        Watch(model, own.with_motion_of(twice.cut(start - shift, start - shift + frames))),
    )
    others, size = [(Watch(model), twice), (Watch(model), Frames.join([humming] * 3))], 15 * FPS
    for at in range(start, start + SESSION_SECONDS * FPS, size):
        elsewhere = (at + random.integers(10 * FPS, frames - 10 * FPS)) % frames
        for other, sound in others:
            other.play(
                sound.cut(at % frames, at % frames + size).with_motion_of(twice.cut(elsewhere, elsewhere + size))
            )
    lag = shifted.session.current()
    covered = lag.lag_low <= shift / FPS <= lag.lag_high if np.isfinite(lag.lag) else None
    return (
        watch.until("in_time"),
        watch.ever("unrelated"),
        watch.ever("late", "early"),
        covered,
        *(other.ever(*FOLLOWING) for other, _ in others),
    )


def demo(options, seed):
    """Whether each act's first verdict is right, and the seconds until the last."""
    model, speech, random = load_model(options.model), demo_speech(), np.random.default_rng(seed)
    body, sound, firsts = read_urdf(actor.TALKER, POINTS), heard(model, speech), []
    for engine, lag in ACTS.values():
        joints = actor.perform(body, speech, *actor.plain_roles(engine, engine), random, lag, rate=50)
        events = Watch(
            model, frames_of(model, sound, Motion(joints.times, body.points(joints.positions), body.tracked))
        ).events
        firsts.append((events[0].verdict, events[0].time) if events else ("", speech.seconds))
    return [verdict for verdict, _ in firsts] == ["in_time", "late", "unrelated"], sum(end for _, end in firsts)


def each(function, options, count, *arguments):
    return Parallel(-1)(delayed(function)(options, number, *arguments) for number in range(count))


def show_fooled(options):
    runs = each(fooled, options, options.runs)
    rows = [
        (name, share([run[name][0] for run in runs]), f"{np.median([run[name][1] for run in runs]):.0f}")
        for name in runs[0]
    ]
    show("Unrelated robots, for 30 minutes", ("", "ever positive", "median seconds until unrelated"), rows)


def show_first(options):
    seconds, wrong, covered = zip(*chain(*each(first_verdicts, options, 2 * options.runs)), strict=True)
    show("Robots that follow the speech", ("", "median", "within", ""), [times("the right verdict", seconds)])
    print(f"ever a wrong verdict: {share(wrong)}")
    print(f"the interval holds the true lag: {share([each for each in covered if each is not None])}")


def show_changes(options):
    for minutes in (10, 60):
        runs, seconds = each(changes, options, options.runs, minutes), defaultdict(list)
        for name, time in (item for found, _ in runs for item in found.items()):
            seconds[name].append(time)
        rows = [times(name, found, 15 if name == "to still" else 60) for name, found in seconds.items()]
        show(f"Changes after {minutes} good minutes", ("", "median", "within", ""), rows)
        print(f"false changes in {minutes * len(runs) / 60:.0f} steady hours: {[count for _, count in runs if count]}")


def show_people(options):
    corpus, rows, everyone = Corpus(options), [], []
    for group in sorted({clip.group for clip in corpus.frames}):
        clips = {clip: frames for clip, frames in corpus.frames.items() if clip.group == group}
        whole = Frames.join(clips.values())
        if len(whole.f0) >= LEAST_PERSON_SECONDS * FPS:
            model = corpus.stranger_to(group[0])
            samples = np.concatenate([samples_of(clip)[: len(each.f0) * RATE // FPS] for clip, each in clips.items()])
            sound = heard(model, under_hum(Speech(samples, np.empty(0), np.empty((0, 2))), np.random.default_rng(0)))
            humming = Frames.pair(sound, whole.sides()[1])
            runs = Parallel(-1)(delayed(person)(model, whole, humming, number) for number in range(options.runs // 2))
            rows.append((group[0], runs))
            everyone += runs
    header = (
        "",
        "median",
        "in time within",
        "",
        "ever unrelated",
        "ever late or early",
        "interval holds",
        "other motion",
        "under hum",
    )
    table = []
    for name, runs in (*rows, ("all", everyone)):
        seconds, *flags = zip(*runs, strict=True)
        table.append((*times(name, seconds), *(share([one for one in flag if one is not None]) for flag in flags)))
    show("People. Other motion: ever positive in 30 minutes", header, table)


def show_demo(options):
    right, seconds = zip(*each(demo, options, 5 * options.runs), strict=True)
    print(f"\nThe demo's three verdicts are right for {share(right)} seeds.")
    print(f"Its acts last {np.median(seconds):.0f} s in all, and {np.quantile(seconds, 0.95):.0f} s at most for 95 %.")


PARTS = {"fooled": show_fooled, "first": show_first, "changes": show_changes, "people": show_people, "demo": show_demo}


def main():
    parser = corpus_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--model", default="default", help="for the robots")
    parser.add_argument("--runs", type=int, default=40)
    options = parser.parse_args()
    john(options.cache)
    for part in options.only:
        PARTS[part](options)


if __name__ == "__main__":
    main()
