"""What can be done with the windows that sessions kept: watch them again, or judge many clips as one."""

from collections.abc import Iterable, Iterator

from evaluator_ros.core.model.windows import Windows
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


def pool(session: Session, runs: Iterable[Run]) -> None:
    for run in filter(None, runs):
        for windows in run:
            session.add(windows)
        session.end_run()
