"""The one pipeline: speech and points in, scores out. Plain numpy, with no ROS, files or terminals."""
