"""Keeps DDS traffic on this machine, for the demo, the tests and the benchmarks."""

from pathlib import Path


def loopback_environment() -> dict[str, str]:
    """The variables under which a ROS 2 process binds and sends on 127.0.0.1 alone. Set them before `rclpy.init`."""
    return {
        "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",  # another middleware would ignore the profile
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(Path(__file__).with_name("loopback.xml")),
        # Any other range overrides the profile: LOCALHOST binds 0.0.0.0, and the default sends multicast.
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
        "ROS_DISCOVERY_SERVER": "",
        "ROS_STATIC_PEERS": "",
    }
