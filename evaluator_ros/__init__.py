"""Evaluator: how well do these gestures fit this speech? The Python calls are in `evaluator_ros.api`."""

from pkgutil import extend_path

# Run from a checkout, this folder hides the installed one, which holds the generated messages.
__path__ = extend_path(__path__, __name__)
__version__ = "0.2.0"
