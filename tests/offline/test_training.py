import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from performances import evaluator

from evaluator_ros.api import load_model, score_files
from evaluator_ros.cli.main import main
from evaluator_ros.errors import InputError

torch = pytest.importorskip("torch")

from evaluator_ros.offline.dataset.folder import read_dataset  # noqa: E402
from evaluator_ros.offline.export import load_weights  # noqa: E402
from evaluator_ros.offline.training.examples import load_examples  # noqa: E402
from evaluator_ros.offline.training.recipes import DEFAULT, THESIS, THESIS_LSTM  # noqa: E402
from evaluator_ros.offline.training.trainer import train  # noqa: E402


@pytest.fixture(scope="module")
def dataset(clips, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dataset")
    assert main(["dataset", str(clips), "--out", str(folder), "--jobs", "1"]) == 0
    return folder


@pytest.fixture(scope="module")
def examples(dataset):
    return load_examples(read_dataset(dataset), DEFAULT.spec, dataset / "features")


def scored(clips, model):
    return score_files(clips.with_name("10.flac"), clips.with_name("10.csv"), model=model).verdict


def test_a_trained_model_scores_a_stranger(capsys, clips, dataset, tmp_path):
    out = tmp_path / "mine.onnx"
    code, (record,), _ = evaluator(capsys, "train", dataset, "--epochs", 12, "--out", out, "--json", "--jobs", 1)
    assert code == 0
    assert record["test_accuracy"] > 0.8
    assert record["model"] == load_model(out).label
    assert {path.name for path in tmp_path.iterdir()} == {"mine.onnx", "mine.history.png"}
    assert len(load_model(out).speakers) == 4
    assert scored(clips, out).p_value < 0.05


def test_fine_tuning_starts_from_the_model_and_remembers_its_speakers(capsys, dataset, tmp_path):
    arguments = "train", dataset, "--epochs", 1, "--json", "--jobs", 1, "--out"
    _, (fresh,), _ = evaluator(capsys, *arguments, tmp_path / "fresh.onnx")
    _, (tuned,), _ = evaluator(capsys, *arguments, tmp_path / "tuned.onnx", "--fine-tune", "default")
    assert tuned["validation_loss"] < fresh["validation_loss"]
    assert load_model(tmp_path / "tuned.onnx").speakers > load_model().speakers
    for name, words in (("unfitted", "cannot be fine-tuned"), ("towers", "Train it anew")):
        stored = Path(__file__).parents[1] / f"stored/{name}-format-1.onnx"
        assert words in evaluator(capsys, *arguments, tmp_path / "x.onnx", "--fine-tune", stored)[2]


def test_an_interrupted_run_resumes_to_the_same_model(examples, tmp_path):
    recipe, steps, checkpoint = replace(DEFAULT, epochs=3), [], tmp_path / "run.npz"

    def interrupted(*arguments):
        steps.append(1)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return recipe.loss(*arguments)

    data = examples["train"], examples["validation"]
    with pytest.raises(KeyboardInterrupt):
        train(replace(recipe, loss=interrupted), *data, checkpoint=checkpoint)
    with pytest.raises(InputError, match="other data or settings"):
        train(recipe, *data, seed=1, checkpoint=checkpoint)
    resumed = train(replace(recipe, loss=interrupted), *data, checkpoint=checkpoint)
    steps_in_all, straight = len(steps), train(replace(recipe, loss=interrupted), *data)
    assert resumed.model.label == straight.model.label
    assert steps_in_all < 4 + len(steps) - steps_in_all  # the finished epoch was not run again


def test_training_stops_early_and_keeps_the_best_epoch(examples):
    backward = [replace(example, label=1 - example.label) for example in examples["validation"]]
    trained = train(replace(DEFAULT, epochs=40, patience=2), examples["train"], backward)
    losses = [epoch.validation_loss for epoch in trained.history]
    assert len(losses) == trained.best_epoch + 3 < 40
    assert losses[trained.best_epoch] == min(losses)


@pytest.mark.parametrize("recipe", [THESIS, THESIS_LSTM], ids=["GRU", "LSTM"])
def test_the_thesis_recipes_export_and_run(clips, dataset, recipe):
    recipe = replace(recipe, epochs=2, spec=replace(recipe.spec, speech_features=("f0",)))  # REAPER is slow
    examples = load_examples(read_dataset(dataset), recipe.spec, dataset / "features")
    trained = train(recipe, examples["train"])
    assert trained.history[-1].loss < trained.history[0].loss
    verdict = scored(clips, trained.model)
    assert 0 < verdict.score < 1
    assert math.isfinite(verdict.synchrony)


@pytest.mark.parametrize("name", ["default", "open", "head"])
def test_a_shipped_model_is_what_the_code_makes_of_the_shipped_weights(examples, name):
    model, network = load_model(name), DEFAULT.build().eval()
    fixed = {key: weights.clone() for key, weights in network.named_parameters() if not weights.requires_grad}
    load_weights(network, model)
    assert all(torch.equal(network.state_dict()[key], weights) for key, weights in fixed.items())
    frames = examples["train"][0].frames
    codes = network(torch.tensor(frames.speech)[None], torch.tensor(frames.motion)[None])
    for ours, shipped in zip(codes, model.encode(frames.speech, frames.motion), strict=True):
        np.testing.assert_allclose(ours[0].detach(), shipped, atol=1e-4)


def test_the_open_model_has_met_nobody():
    assert load_model("open").speakers == {"ljspeech", "espeak"}
