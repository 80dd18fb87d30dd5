"""ROS bags, read and written with no ROS installed."""
