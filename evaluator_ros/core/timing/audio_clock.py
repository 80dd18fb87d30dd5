"""Decides when each chunk of audio is heard. Times are in seconds.

A stamp, or else the arrival, marks a chunk's first sample. Neither is exact, so a chunk that comes about on time
simply follows the one before, and so does one that comes early: a synthesiser works faster than it speaks. A stream
that keeps to real time is locked to the clock by small steps, so that a sound card's drift never adds up. One
that was sent too much, such as a repeat or a beep, is set back likewise.
"""

import math

OTHER_CLOCK = 0.75  # a stamp further than this from where it could be belongs to another clock
JITTER = 0.1  # a chunk later than this follows a silence
LONGEST_STALL = 10.0  # a gap in a real-time stream that is taken back if the missing audio turns up
LONGEST_QUEUE = 600.0
LONGEST_WAIT = 2.0  # for microphones, whose chunks are sent only once their last sample exists
OVERDUE = 0.25  # after this, audio that has not come is silence
LOCK_PERIOD = 2.0  # of audio between corrections
LOCK_RANGE = 0.01  # share by which a stream may be off real time and still be locked
LOCK_STEP = 0.004  # a smaller error is left alone
SLIP_PERIOD, SLIP_STEP = 0.5, 0.015  # audio that stays this late for this long follows a lost chunk or a short pause


class AudioClock:
    """Places one stream's chunks. Stamps, arrivals and starts are seconds on one clock, the robot's."""

    def __init__(self) -> None:
        self.stamp_offset = 0.0  # of stamps that were ignored, from the robot's clock; otherwise 0
        self.patience = OVERDUE  # how long to wait for audio before it counts as silence
        self._end = -math.inf
        self._last_stamp = self._next_stamp = math.nan
        self._last_arrival = self._cancelled_until = -math.inf
        self._lock = _Lock()

    def place(self, duration: float, stamp: float | None, now: float) -> float | None:
        """When a chunk that arrives `now` starts. None if it is the rest of an interrupted utterance, or too many."""
        self._last_arrival = now
        if now < self._cancelled_until:
            self._cancelled_until = now + OVERDUE
            return None
        if self._end - now > LONGEST_QUEUE:
            return None
        time = self._time_of(duration, stamp, now)
        error = time - self._end
        if error > JITTER:
            self._lock.release(gap=error)
            start = time
        else:
            start = self._end + self._lock.correction(error, duration)
        self._end = start + duration
        self.patience = max(OVERDUE + min(now - start, LONGEST_WAIT), OVERDUE, self.patience - duration / 10)
        return start

    def interrupt(self, now: float) -> bool:
        """Drop the queue, if audio is queued well beyond `now`, along with what is still on its way."""
        queued = self._end > now + JITTER
        if queued:
            self._end, self._lock = -math.inf, _Lock()
            if now - self._last_arrival < JITTER:
                self._cancelled_until = now + OVERDUE
        return queued

    def resume(self) -> None:
        self._cancelled_until = -math.inf

    def shift_stamps(self, seconds: float) -> None:
        """The robot's clock turns out to be this much behind the one that stamps were compared with."""
        offset = self.stamp_offset + seconds if self.stamp_offset else 0.0
        self.stamp_offset = offset if abs(offset) > OTHER_CLOCK else 0.0

    def _time_of(self, duration: float, stamp: float | None, now: float) -> float:
        repeated, self._last_stamp = stamp == self._last_stamp, math.nan if stamp is None else stamp
        if stamp is None or repeated:
            return now
        # A stamp may run ahead with the queue, unless this stream's stamps were already found wrong.
        latest = (now if self.stamp_offset else max(now, self._end)) + OTHER_CLOCK
        recorded = abs(stamp + duration - now) < OTHER_CLOCK  # and sent only then
        held_up = abs(stamp - self._next_stamp) < JITTER and 0 < now - stamp < LONGEST_STALL
        if now - OTHER_CLOCK <= stamp <= latest or recorded or held_up:
            self.stamp_offset, self._next_stamp = 0.0, stamp + duration
            return stamp
        if abs(stamp - now - self.stamp_offset) > OTHER_CLOCK:
            self.stamp_offset = stamp - now
        self._next_stamp = math.nan
        return now


class _Lock:
    """Watches the error of a stream: by how much its chunks come after the end of those before them."""

    def __init__(self) -> None:
        self._usual_lead: float | None = None  # the error that it last held: a sender may keep a buffer filled
        self._gaps = 0.0  # of silence put in since then, which may have been stalls
        self.release(gap=math.inf)

    def release(self, gap: float) -> None:
        longest = LONGEST_STALL if self._usual_lead == 0 else LONGEST_STALL / 10
        self._gaps = self._gaps + gap if gap < longest else 0.0
        self._lead: float | None = None
        self._last_error = math.nan
        self._kept_time = False  # since the last gap. If it then gains on the clock, it was sent too much
        self._period, self._slip = _LeastError(LOCK_PERIOD), _LeastError(SLIP_PERIOD)

    def correction(self, error: float, duration: float) -> float:
        """By how much to move the chunk from the end of the one before."""
        if self._slip.add(error, duration):
            if (slip := self._slip.take()) > SLIP_STEP:
                self.release(gap=slip)
                return slip
            self._kept_time |= abs(slip - (self._usual_lead or 0.0)) < SLIP_STEP
        if not self._period.add(error, duration):
            return 0.0
        tolerance = LOCK_RANGE * self._period.heard
        error, correction = self._period.take(), 0.0
        if not abs(error - self._last_error) <= tolerance:
            self._lead = None
        else:
            if self._lead is None:
                usual = self._usual_lead or 0.0
                is_usual = self._kept_time or -self._gaps - JITTER < error - usual < JITTER
                self._lead = self._usual_lead = usual if is_usual else min(error, 0)
                self._gaps = 0.0
            if abs(error - self._lead) > LOCK_STEP:
                correction = error - self._lead
        self._last_error = error - correction
        if correction:
            self._slip.take()
        return correction


class _LeastError:
    """The least delayed chunk of a period tells the time best."""

    def __init__(self, period: float) -> None:
        self._period, self.heard, self._least = period, 0.0, math.inf

    def add(self, error: float, duration: float) -> bool:
        """True once the period is full."""
        self.heard += duration
        if error < self._least:
            self._least = error
        return self.heard >= self._period

    def take(self) -> float:
        least, self.heard, self._least = self._least, 0.0, math.inf
        return least
