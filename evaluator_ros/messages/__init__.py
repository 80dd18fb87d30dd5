"""ROS messages to and from the pipeline. They are read by field name, so rclpy's and a bag's share this code."""
