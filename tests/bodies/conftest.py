import pytest

from evaluator_ros.files.motion import read_motion


@pytest.fixture
def read(tmp_path):
    """Read motion from a file with this name and text."""

    def read(name, text, **options):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return read_motion(tmp_path / name, **options)

    return read
