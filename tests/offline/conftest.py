import pytest
from performances import Performance


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    """A table of five made-up speakers with two clips each, and one generated clip."""
    folder, rows = tmp_path_factory.mktemp("corpus"), ["audio,motion,speaker,kind"]
    for number in range(11):
        Performance(18, number, 110 + number // 2 * 25, lead=0.17).write(
            folder / f"{number}.flac", folder / f"{number}.csv"
        )
        rows.append(f"{number}.flac,{number}.csv,voice{number // 2},{'generated' if number == 10 else 'scripted'}")
    (folder / "clips.csv").write_text("\n".join(rows))
    return folder / "clips.csv"
