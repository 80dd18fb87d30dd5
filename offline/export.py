"""PyTorch to ONNX, and the weights back again."""

import io
import warnings
from collections.abc import Mapping

import numpy as np
import onnx
import torch
from torch import Tensor

from evaluator_ros.core.model.kinds import Model, open_model, start_session
from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.errors import InputError
from evaluator_ros.offline.networks.network import Network

TOLERANCE = 1e-5
OPSET = 17


def export(network: Network, spec: ModelSpec, speech: Tensor, motion: Tensor, metadata: Mapping[str, str]) -> Model:
    """The network as a model, checked against PyTorch on these windows."""
    network.eval()
    file = io.BytesIO()
    axes = {0: "batch", 1: "frames"}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of tracing and of batch sizes; the check below covers both
        torch.onnx.export(
            network,
            (speech[:1], motion[:1]),
            file,  # type: ignore[arg-type]
            input_names=["speech", "motion"],
            output_names=list(network.outputs),
            dynamic_axes={"speech": axes, "motion": axes},
            opset_version=OPSET,
            do_constant_folding=False,  # weights keep their names, for `load_weights`
            dynamo=False,
        )
    graph = onnx.load_from_string(file.getvalue())
    for node in graph.graph.node:
        node.doc_string = ""  # it may hold paths of the machine that trained
    onnx.helper.set_model_props(graph, {**metadata, **spec.to_metadata()})
    exported = graph.SerializeToString()

    with torch.no_grad():
        expected = network(speech, motion)
    actual = start_session(exported).run(None, {"speech": speech.numpy(), "motion": motion.numpy()})
    for theirs, ours in zip(expected if isinstance(expected, tuple) else [expected], actual, strict=True):
        np.testing.assert_allclose(ours, theirs.numpy(), rtol=0, atol=TOLERANCE, equal_nan=False)
    return open_model(exported)


def load_weights(network: Network, model: Model) -> None:
    """Start from an exported model of the same recipe."""
    graph = onnx.load_from_string(model.onnx).graph
    stored = {tensor.name: tensor for tensor in graph.initializer}
    # The exporter stores equal weights once, and copies them under their other names.
    stored |= {
        node.output[0]: stored[node.input[0]]
        for node in graph.node
        if node.op_type == "Identity" and node.input[0] in stored
    }
    try:
        arrays = {name: onnx.numpy_helper.to_array(stored[name]) for name in network.state_dict()}
        network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    except (KeyError, RuntimeError) as error:
        raise InputError(
            f"the weights of {model.label} do not fit this version of its recipe. Train it anew."
        ) from error
