"""The state of a training run after an epoch, in plain arrays, so that resuming unpickles nothing."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import torch
from torch import Tensor

from evaluator_ros import __version__
from evaluator_ros.arrays import FloatArray
from evaluator_ros.errors import InputError
from evaluator_ros.files.output import atomic_output


@dataclass(frozen=True)
class Epoch:
    """Validation figures are NaN where there is no validation split."""

    loss: float
    accuracy: float
    validation_loss: float
    validation_accuracy: float


@dataclass
class Run:
    network: torch.nn.Module
    optimizer: torch.optim.Optimizer
    history: list[Epoch]
    best: dict[str, Tensor]  # the weights to keep

    def save(self, path: Path, run_key: str) -> None:
        tensors = {f"now/{name}": value for name, value in self.network.state_dict().items()}
        tensors |= {f"best/{name}": value for name, value in self.best.items()}
        for index, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": value for name, value in state.items()}
        notes = json.dumps({"run_key": run_key, "history": list(map(asdict, self.history))})
        with atomic_output(path) as partial:
            np.savez(partial, notes=notes, **{name: value.numpy() for name, value in tensors.items()})

    def restore(self, path: Path, run_key: str) -> None:
        groups: dict[str, dict[str, Tensor]] = {}
        try:
            with np.load(path) as stored:
                notes = json.loads(str(stored["notes"]))
                for key in set(stored) - {"notes"}:
                    group, _, name = key.partition("/")
                    groups.setdefault(group, {})[name] = torch.tensor(stored[key])
        except (ValueError, KeyError, EOFError, BadZipFile) as error:
            raise InputError(f"{path} is damaged. Delete it to start again.") from error
        if notes["run_key"] != run_key:
            raise InputError(
                f"{path} is an unfinished run on other data or settings. Repeat that command to finish it, "
                "or delete the file to start again."
            )
        self.history = [Epoch(**epoch) for epoch in notes["history"]]
        self.best = groups.pop("best")
        self.network.load_state_dict(groups.pop("now"))
        moments = {int(index): state for index, state in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})


def fingerprint(data: Iterable[FloatArray], *settings: object) -> str:
    """Equal for two runs of this version that train the same model."""
    digest = hashlib.sha256(repr((__version__, settings)).encode())
    for array in data:
        digest.update(array.tobytes())
    return digest.hexdigest()
