"""Cross-validation by speaker: for each fold, a model that has met none of its speakers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from joblib import delayed
from tqdm import tqdm

from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.errors import InputError
from evaluator_ros.files.model_file import load_model
from evaluator_ros.files.output import atomic_output
from evaluator_ros.offline.dataset.clips import Clip
from evaluator_ros.offline.dataset.pairing import Pair, make_pairs
from evaluator_ros.offline.training.checkpoint import fingerprint
from evaluator_ros.offline.training.examples import cut_examples
from evaluator_ros.offline.training.recipes import Recipe
from evaluator_ros.offline.training.trainer import train
from evaluator_ros.workers import in_order


def speaker_folds(clips: Mapping[Clip, Frames], count: int) -> list[frozenset[str]]:
    """Speakers are dealt out in turn, those with the most speech first."""
    lengths: Counter[str] = Counter()
    for clip, frames in clips.items():
        lengths[clip.speaker] += len(frames.f0)
    if min(len(lengths), count) < 2:
        raise InputError("cross-validation needs at least two speakers, in a `speaker` column, and two folds.")
    speakers = [speaker for speaker, _ in lengths.most_common()]
    return [frozenset(speakers[fold::count]) for fold in range(min(count, len(speakers)))]


def train_on_clips(recipe: Recipe, clips: Mapping[Clip, Frames], seed: int = 0) -> Model:
    """Every clip with real motion is trained on, for the recipe's full number of epochs."""
    whole = [Pair(clip, clip, 0, 0, len(frames.f0), 1, "train") for clip, frames in clips.items() if not clip.generated]
    sides = {clip: frames.sides() for clip, frames in clips.items()}
    return train(recipe, cut_examples(make_pairs(whole, seed), sides), seed=seed, progress=False).model


def train_folds(
    recipe: Recipe, clips: Mapping[Clip, Frames], count: int, seeds: Sequence[int], cache: Path
) -> list[list[Model]]:
    """For each seed, the model of each fold. Finished ones are cached, so that a long run can be taken up again."""
    real = {clip: frames for clip, frames in clips.items() if not clip.generated}
    folds = speaker_folds(real, count)
    jobs = [
        delayed(_cached)(recipe, {clip: real[clip] for clip in real if clip.speaker not in fold}, seed, cache)
        for seed in seeds
        for fold in folds
    ]
    models = iter(list(tqdm(in_order(jobs), recipe.spec.name, len(jobs), disable=None)))
    return [[next(models) for _ in folds] for _ in seeds]


def _cached(recipe: Recipe, clips: Mapping[Clip, Frames], seed: int, cache: Path) -> Model:
    sides = [side for frames in clips.values() for side in (frames.speech, frames.motion)]
    key = fingerprint(sides, recipe.spec, recipe.epochs, seed, [clip.group for clip in clips])
    path = cache / f"{recipe.spec.name}-{key[:32]}.onnx"
    if not path.exists():
        model = train_on_clips(recipe, clips, seed)
        with atomic_output(path) as partial:
            partial.write_bytes(model.onnx)
    return load_model(path)
