import csv
import io
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator_ros.errors import InputError
from evaluator_ros.files.table import parse_number, read_records


def records(folder, text):
    (folder / "clips.csv").write_bytes(text.encode())
    return read_records(folder / "clips.csv", ["audio", "motion"], ["speaker", "split"])


cells = st.text('ab ,;|"é<=', min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(cells, cells), max_size=5), st.sampled_from(",;\t|"))
def test_whatever_a_spreadsheet_writes_is_read_back(tmp_path_factory, rows, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("Audio", "MOTION"), *rows])
    assert [tuple(row.values()) for row in records(tmp_path_factory.mktemp("table"), file.getvalue())] == rows


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffAUDIO;Motion; Speaker ;seconds\r\na b.wav;a.bvh;Zoë;1,5\r\n;;;\r\n",
        "Audio, motion and more\n\nspeaker,motion,audio,\n# first day\n\nZoë, a.bvh, a b.wav,\n",
        "audio,motion,speaker,seconds\n,,,s\na b.wav,a.bvh,Zoë",
    ],
)
def test_tables_as_people_type_them(tmp_path, text):
    assert records(tmp_path, text) == [{"audio": "a b.wav", "motion": "a.bvh", "speaker": "Zoë"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("audio,gestures\na,b\n", "no column is named motion. The columns are audio, gestures"),
        ("audio,motion,Audio\na,b,c\n", "two columns are named audio"),
        ("audio,motion\nyes, no.wav,a.bvh\n", "line 2 has 3 cells"),
        ('audio,motion\n"a.wav,a.bvh\nb.wav,b.bvh\n', "quotation marks"),
    ],
)
def test_an_ambiguous_table_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        records(tmp_path, text)


def test_numbers():
    assert [parse_number(text) for text in ("1,5", " -.5", "\N{MINUS SIGN}2E3", "+7.")] == [1.5, -0.5, -2000, 7]
    assert all(math.isnan(parse_number(text)) for text in ("", "NaN", "#N/A"))
    for text in ("1,234.5", "1_000", "high"):
        with pytest.raises(InputError, match="not a number"):
            parse_number(text)
