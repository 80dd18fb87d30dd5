"""What can be done with windows that were kept: watch them again, or judge many clips as one."""

from collections.abc import Iterable, Iterator

from evaluator_ros.core.model.windows import Windows
from evaluator_ros.core.signals.frames import LONGEST_READ
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.core.verdict.session import Run, Session


def replay(session: Session, runs: Iterable[Run]) -> Iterator[Windows]:
    """Feeds a session as a node would, a second at a time. Yields each second's windows once it has had them."""
    for run in filter(None, runs):
        windows = Windows.join(run)
        for start in range(0, len(windows.speaking), FPS):
            session.add(second := windows.cut(start, start + FPS))
            is_last = start + FPS >= len(windows.speaking)
            if is_last:
                session.end_run()
            if is_last or session.is_stale:
                session.evidence()
            yield second


def pool(session: Session, clips: Iterable[Windows]) -> None:
    for clip in clips:
        for start in range(0, len(clip.speaking), LONGEST_READ):
            session.add(clip.cut(start, start + LONGEST_READ))
        session.end_run()
