"""The one streaming pipeline: speech and hand positions in, scores out. No ROS, files or terminals."""
