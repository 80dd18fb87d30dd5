"""Decides when each chunk of audio is heard.

A stamp, or else the arrival, marks a chunk's first sample. Neither is exact, so a chunk that comes about on time
simply follows the one before, and so does one that comes early: a synthesiser works faster than it speaks. A stream
that keeps to real time is locked to the clock by small steps, so that a sound card's drift never adds up.
"""

import math

OTHER_CLOCK = 0.75  # seconds; a stamp further than this from where it could be belongs to another clock
JITTER = 0.1  # seconds; a chunk later than this follows a silence
LONGEST_HICCUP = 1.0  # seconds of silence that are taken back if the missing audio turns up
LONGEST_QUEUE = 600.0  # seconds
LONGEST_WAIT = 2.0  # seconds; for microphones, whose chunks are sent only once their last sample exists
OVERDUE = 0.25  # seconds after which audio that has not come is silence
LOCK_PERIOD = 2.0  # seconds of audio between corrections
LOCK_RANGE = 0.01  # share by which a stream may be off real time and still be locked
LOCK_STEP = 0.004  # seconds; a smaller error is left alone


class AudioClock:
    def __init__(self) -> None:
        self.stamp_offset = 0.0  # of stamps that were ignored, from the robot's clock; otherwise 0
        self.patience = OVERDUE  # how long to wait for audio before it counts as silence
        self._end = -math.inf
        self._hiccup = 0.0
        self._start_run()

    def place(self, duration: float, stamp: float, now: float) -> float | None:
        """When a chunk that arrives `now` starts, or None if too much is queued already. Seconds."""
        time = self._time_of(duration, stamp, now)
        error = time - self._end
        if error > JITTER:
            self._hiccup = self._hiccup + error if error < LONGEST_HICCUP else 0.0
            self._start_run()
            start = time
        elif self._end - now > LONGEST_QUEUE:
            return None
        else:
            start = self._end + self._correction(error, duration)
        self._end = start + duration
        self.patience = max(OVERDUE + min(now - start, LONGEST_WAIT), OVERDUE, self.patience - duration / 10)
        return start

    def interrupt(self, now: float) -> bool:
        """Drop the queue, if audio is queued well beyond `now`."""
        queued = self._end > now + JITTER
        if queued:
            self._end, self._hiccup = now, 0.0
            self._start_run()
        return queued

    def _time_of(self, duration: float, stamp: float, now: float) -> float:
        if not stamp:
            return now
        # A stamp may run ahead with the queue, unless this stream's stamps were already found wrong.
        latest = (now if self.stamp_offset else max(now, self._end)) + OTHER_CLOCK
        believed = now - min(duration, LONGEST_WAIT) - OTHER_CLOCK <= stamp <= latest
        self.stamp_offset = 0.0 if believed else stamp - now
        return stamp if believed else now

    def _start_run(self) -> None:
        self._heard = 0.0
        self._least_error = math.inf  # the least delayed chunk of a period tells the time best
        self._last_error = math.nan
        self._lead: float | None = None  # the error to hold: a sender may keep a buffer filled

    def _correction(self, error: float, duration: float) -> float:
        self._least_error = min(self._least_error, error)
        self._heard += duration
        if self._heard < LOCK_PERIOD:
            return 0.0
        error, correction = self._least_error, 0.0
        if abs(error - self._last_error) <= LOCK_RANGE * self._heard:
            if self._lead is None:
                self._lead = 0.0 if -error < self._hiccup + JITTER else error
                self._hiccup = 0.0
            if abs(error - self._lead) > LOCK_STEP:
                correction = error - self._lead
        elif error < self._last_error:
            self._lead = None
        self._heard, self._least_error, self._last_error = 0.0, math.inf, error - correction
        return correction
