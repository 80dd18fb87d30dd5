"""Finds a model by its name or its path."""

from functools import lru_cache
from importlib.resources import files
from pathlib import Path

from evaluator_ros.core.model import Model, open_model
from evaluator_ros.errors import InputError

SHIPPED_MODELS = ("default", "thesis", "head", "unfitted")
LARGEST_MODEL = 256 * 2**20  # bytes


def load_model(model: str | Path | Model = "default") -> Model:
    """One of SHIPPED_MODELS, or the ONNX file at this path."""
    if isinstance(model, Model):
        return model
    if isinstance(model, str) and model.lower() in SHIPPED_MODELS:
        return _shipped(model.lower())
    path = Path(model).expanduser()
    if not path.is_file():
        raise InputError(f"no model {str(model)!r}: give an ONNX file, or one of {', '.join(SHIPPED_MODELS)}")
    if path.stat().st_size > LARGEST_MODEL:
        raise InputError(f"{path} is larger than the limit for a model, {LARGEST_MODEL // 2**20} MB")
    try:
        return open_model(path.read_bytes())
    except InputError as error:
        raise InputError(f"{path} cannot be used as a model: {error}.") from error


@lru_cache
def _shipped(name: str) -> Model:
    return open_model(files("evaluator_ros.models").joinpath(f"{name}.onnx").read_bytes())
