"""Fixtures for every test."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("quick")

# Some mirrors of the hub ask for a timeout of years, on which httpcore overflows.
if timeout := os.environ.get("HF_HUB_ETAG_TIMEOUT"):
    os.environ["HF_HUB_ETAG_TIMEOUT"] = str(min(int(timeout), 86_400))


def pytest_collection_modifyitems(items):
    """Those that wait in real time go first, so that the other worker has something to do meanwhile."""
    items.sort(key=lambda item: item.path.parent.name != "watching")


@pytest.fixture(scope="session")
def shared():
    """The folder of real recordings, which may not be copied into the project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real recordings in ../shared")
    return folder
