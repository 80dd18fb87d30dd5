"""Finds a model by its name or its path."""

from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from evaluator_ros.core.model.kinds import Model, open_model
from evaluator_ros.errors import InputError, naming

SHIPPED_MODELS = ("default", "open", "head", "thesis")
LARGEST_MODEL = 256 * 2**20  # bytes

Loaded = TypeVar("Loaded")


def load_model(model: str | Path | Model = "default") -> Model:
    """One of SHIPPED_MODELS, or the ONNX file at this path."""
    return model if isinstance(model, Model) else load_onnx(model, SHIPPED_MODELS, open_model)


def load_onnx(model: str | Path, shipped: Sequence[str], read: Callable[[bytes], Loaded], prefix: str = "") -> Loaded:
    """`read` the shipped file that is called `prefix` and this name, or the file at this path."""
    if isinstance(model, str) and model.lower() in shipped:
        return read(files("evaluator_ros.models").joinpath(f"{prefix}{model.lower()}.onnx").read_bytes())
    path = Path(model).expanduser()
    if not path.is_file():
        raise InputError(f"no model {str(model)!r}: give an ONNX file, or one of {', '.join(shipped)}")
    with naming(f"{path} cannot be used as a model"):
        if path.stat().st_size > LARGEST_MODEL:
            raise InputError(f"it is larger than the limit of {LARGEST_MODEL // 2**20} MB")
        return read(path.read_bytes())
