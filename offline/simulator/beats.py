"""Beat gestures of one limb. A beat is the moment at which its stroke, the gesture's fastest phase, ends.

A path holds a limb's offset from rest at each time, in strokes: forward, outward and up for a hand, and for a head a
tilt, a nod and a turn. Times are in seconds.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline, PchipInterpolator

from evaluator_ros.arrays import FloatArray
from evaluator_ros.offline.simulator.profiles import PROFILES, SETTLED

LEFT_OUT = ("lognormal", "damped", "loops")  # the families that no shipped model is trained on
FAMILIES = (*PROFILES, "spline", "shape_preserving_spline", "loops")
TRAINED = tuple(family for family in FAMILIES if family not in LEFT_OUT)
DOWN, NOD = (0.2, 0.0, -1.0), (0.0, 1.0, 0.0)
ARMS = ("both", "both", "alternating", "left", "right", "either")
SLOWER = 1.3  # every other phase of a gesture takes at least this much longer for its way than the stroke


@dataclass(frozen=True)
class Style:
    """What an engine's author chooses."""

    family: str
    direction: FloatArray  # of the strokes; a unit vector
    spread: float  # of each stroke's direction around that one; from about 2, they go any way
    stroke: float  # seconds
    wind_up: float  # the share of the stroke's way that a preparation goes back first
    preparation: float  # seconds
    hold: float
    retraction: float  # infinite if the limb stays where the stroke ends
    share: float  # of the stresses that get a beat, where there is time
    spacing: float  # the least seconds between beats
    scatter: float  # the standard deviation of a beat from its stress, in seconds
    variety: float  # that of the logarithm of a stroke's size
    arms: str  # one of ARMS


class Move(NamedTuple):
    start: float
    end: float
    goal: FloatArray


def one_of(random: np.random.Generator, *choices: float) -> float:
    return float(random.choice(choices))


def draw_style(random: np.random.Generator, family: str, usual_direction: tuple[float, float, float]) -> Style:
    """A third of the engines strike in the usual direction, a third along some axis, and the rest any way."""
    directions = usual_direction, np.eye(3)[random.integers(3)] * random.choice([-1, 1]), random.normal(size=3)
    stroke = random.uniform(0.1, 0.38)
    return Style(
        family=family,
        direction=_unit(np.add(directions[random.integers(3)], random.normal(0, 0.1, 3))),
        spread=one_of(random, 0, 0, 0.3, 3),
        stroke=stroke,
        wind_up=one_of(random, 0, 1, random.uniform(0.2, 1), random.uniform(0.2, 1)),
        preparation=stroke * random.uniform(SLOWER, 3),
        hold=one_of(random, 0, random.uniform(0.03, 0.2), random.uniform(0.05, 0.45)),
        retraction=stroke * random.uniform(1.5, 4) if random.random() < 0.8 else np.inf,
        share=one_of(random, 1, random.uniform(0.3, 1)),
        spacing=(1 + SLOWER) * stroke + one_of(random, 0, random.uniform(0, 0.4), random.uniform(0, 1)),
        scatter=one_of(random, 0, random.uniform(0, 0.04)),
        variety=one_of(random, 0, random.uniform(0, 0.4)),
        arms=random.choice(ARMS),
    )


def choose_beats(stresses: FloatArray, style: Style, random: np.random.Generator) -> FloatArray:
    beats = [-np.inf]
    for time in np.sort(stresses + random.normal(0, style.scatter, len(stresses)).clip(-0.08, 0.08)):
        if time - beats[-1] >= style.spacing and random.random() < style.share:
            beats.append(time)
    return np.array(beats[1:])


def draw_strokes(count: int, style: Style, random: np.random.Generator) -> FloatArray:
    """The way of each stroke, shaped (count, 3)."""
    directions = _unit(style.direction + style.spread * random.normal(0, 0.6, (count, 3)))
    return np.asarray(directions * np.exp(style.variety * random.normal(size=(count, 1)).clip(-2, 2)))


def beat_path(times: FloatArray, beats: FloatArray, strokes: FloatArray, style: Style) -> FloatArray:
    if not len(beats):
        return np.zeros((len(times), 3))
    if style.family == "loops":
        return _loops(times, beats, strokes, style)
    return follow(times, _moves(beats, strokes, style), style.family)


def follow(times: FloatArray, moves: list[Move], family: str) -> FloatArray:
    """The path of moves that come one after another, starting from rest."""
    goals = np.array([np.zeros(3), *(move.goal for move in moves)])
    if family not in PROFILES:
        keys = np.array([move[:2] for move in moves]).ravel()
        poses, distinct = goals.repeat(2, axis=0)[1:-1], np.diff(keys, prepend=-np.inf) > 0.01
        keys, poses = keys[distinct], poses[distinct]
        # Keys inside the rests too, as an animator sets them, or a plain spline would swing wide through each.
        spare = times[::10]
        crowded = np.searchsorted(keys, spare - 0.15) < np.searchsorted(keys, spare + 0.15, side="right")
        filled = np.union1d(keys, spare[~crowded])
        poses = np.transpose([np.interp(filled, keys, axis) for axis in poses.T])
        return np.asarray((CubicSpline if family == "spline" else PchipInterpolator)(filled, poses)(times))
    steps = np.zeros((len(times), 3))
    for (start, end, _), way in zip(moves, np.diff(goals, axis=0), strict=True):
        first, last = np.searchsorted(times, [start, start + SETTLED * (end - start)])
        done = PROFILES[family]((times[first : last + 1] - start) / (end - start))
        steps[first : last + 1] += np.outer(np.diff(done, prepend=0), way)
    return steps.cumsum(axis=0)


def _moves(beats: FloatArray, strokes: FloatArray, style: Style) -> list[Move]:
    """Preparation, stroke, hold and retraction. Where beats crowd, the last two give way to the next preparation."""
    moves: list[Move] = []
    pose, free = np.zeros(3), -np.inf  # where the last stroke ended, and when
    for beat, way in zip(beats, strokes, strict=True):
        start, top = beat - style.stroke, -style.wind_up * way
        preparation = style.preparation * bool(style.wind_up)
        if np.isinf(style.retraction) and not style.wind_up:  # from pose to pose
            top, way = pose, -way if way @ pose > 0 else way
        elif pose.any() and free + style.hold + style.retraction < start - preparation:
            moves.append(Move(free + style.hold, free + style.hold + style.retraction, np.zeros(3)))
            pose, free = np.zeros(3), moves[-1].end
        if distance := np.linalg.norm(top - pose) / np.linalg.norm(way):
            needed = SLOWER * style.stroke * distance
            seconds = min(max(style.preparation, needed), start - free)
            top = pose + (top - pose) * min(seconds / needed, 1)  # a limb with too little time goes less far
            moves.append(Move(start - seconds, start, top))
        pose, free = top + way, beat
        moves.append(Move(start, beat, pose))
    return moves


def _loops(times: FloatArray, beats: FloatArray, strokes: FloatArray, style: Style) -> FloatArray:
    """Once round an ellipse for each beat: slowly out along one side, and quickly back along the other."""
    tops = beats - style.stroke
    keys = np.column_stack([np.maximum(tops - 1.3 * style.preparation, np.append(-np.inf, beats[:-1])), tops, beats])
    turns = np.interp(times, keys.ravel(), (np.arange(len(beats))[:, None] + [0, 0.5, 1]).ravel())
    along = strokes[turns.astype(int).clip(max=len(beats) - 1)]
    across, angles = 0.3 * np.cross(along, _unit(np.array([1.0, 2, 3]))), 2 * np.pi * turns[:, None]
    return np.asarray(along * (np.cos(angles) - 1) / 2 + across * np.sin(angles) / 2)


def _unit(vectors: FloatArray) -> FloatArray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
