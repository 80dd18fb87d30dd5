"""How Evaluator knows its own pages, models and plots again. Each is light, so that a refusal comes before the work."""

from evaluator_ros.files.output import marked_by

PAGE = marked_by(rb"<footer>Evaluator \d")
JUNIT = marked_by(rb'<testcase classname="evaluator\.')
PLOT = marked_by(rb"Software\0Evaluator")
MODEL = marked_by(rb"format_version\x12\x01\d")  # in the metadata, with which an ONNX file ends
