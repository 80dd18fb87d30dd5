"""ONNX models, and the rolling windows that they score."""
