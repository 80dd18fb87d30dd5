"""From a dataset to an ONNX model."""
