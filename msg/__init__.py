"""The text of our messages, for writing bags without ROS. Imports as `evaluator_ros.definitions`."""
