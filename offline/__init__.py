"""Datasets, training and validation. Imports as `evaluator_ros.offline`."""
