"""Everything that needs rclpy."""
