"""The models that ship with the package. Imports as `evaluator_ros.models`."""
