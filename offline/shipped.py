"""Rebuilds every shipped scoring model: python -m evaluator_ros.offline.shipped CLIPS.csv [--out DIR]"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from joblib import Parallel, delayed, parallel_config

from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.timing.grid import WINDOW_FRAMES
from evaluator_ros.errors import InputError, explain
from evaluator_ros.files.output import atomic_output
from evaluator_ros.offline.dataset.clips import read_clips
from evaluator_ros.offline.dataset.features import load_clips
from evaluator_ros.offline.export import export
from evaluator_ros.offline.networks import cues, unfitted
from evaluator_ros.offline.training.recipes import DEFAULT, HEAD_ALONE, THESIS
from evaluator_ros.offline.validation.folds import train_on_clips


def unfitted_model() -> Model:
    spec = ModelSpec("unfitted", "towers", cues.SPEECH_FEATURES, cues.MOTION_FEATURES, reach=unfitted.REACH)
    torch.manual_seed(0)
    speech = torch.rand(4, WINDOW_FRAMES, 3) * torch.tensor([-40, 300, 1])
    return export(unfitted.Unfitted(), spec, speech, torch.randn(4, WINDOW_FRAMES, 6), {})


def rebuild(table: Path, folder: Path) -> None:
    """Each recipe learns from every speaker; its accuracy is measured apart, by cross-validation."""
    clips = [clip for clip in read_clips(table)[0] if not clip.generated]
    with parallel_config(n_jobs=-1), TemporaryDirectory() as cache:
        jobs = [
            delayed(train_on_clips)(recipe, load_clips(clips, recipe.spec, Path(cache))[0])
            for recipe in (THESIS, DEFAULT, HEAD_ALONE)
        ]
        for model in [*Parallel()(jobs), unfitted_model()]:
            with atomic_output(folder / f"{model.spec.name}.onnx") as partial:
                partial.write_bytes(model.onnx)
            print(model.label)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--out", type=Path, default=Path("models"))
    options = parser.parse_args()
    try:
        rebuild(options.clips, options.out)
    except (InputError, OSError) as error:
        raise SystemExit(explain(error)) from None
