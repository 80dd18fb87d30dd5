"""The clock that scores are stamped by: the robot's, as its joint states tell it."""

SAME_CLOCK = 0.5  # seconds; stamps this close to their arrival come from the receiver's own clock
JUMP = 1.0  # seconds; a stamp this far from where the clock should stand means that time has jumped


class RobotClock:
    """Turns the receiver's time into the robot's. They differ on an unsynchronised robot or a replayed bag."""

    def __init__(self) -> None:
        self.offset = 0.0  # the receiver's time minus the robot's

    def at(self, arrival: float) -> float:
        return arrival - self.offset

    def follow(self, stamp: float, arrival: float) -> bool:
        """Set the clock by a joint state. True if that made it jump."""
        jumped = abs(stamp - self.at(arrival)) > JUMP
        self.offset = arrival - stamp if abs(arrival - stamp) > SAME_CLOCK else 0.0
        return jumped
