import numpy as np
import pytest
from numpy.testing import assert_allclose
from puppet import FPS, Z_UP, Puppet, as_text
from scipy.spatial.transform import Rotation

from evaluator_ros.body.skeleton import skeleton_motion
from evaluator_ros.errors import InputError
from evaluator_ros.files import text as text_files

PUPPET = Puppet()
HEADER, *ROWS = PUPPET.rows()
CLEAN = as_text([HEADER, *ROWS])
LEFT_HAND = slice(HEADER.index("LeftHand.x"), HEADER.index("LeftHand.z") + 1)


@pytest.fixture(autouse=True)
def several_blocks(monkeypatch):
    monkeypatch.setattr(text_files, "BLOCK_CHARACTERS", 4000)


def assert_same(motion):
    assert_allclose(motion.points, PUPPET.expected, atol=1e-5)
    assert_allclose(motion.times, PUPPET.times, atol=1e-5)


def only(keep, rows=(HEADER, *ROWS)):
    return as_text([[cell for cell, name in zip(row, HEADER, strict=True) if keep(name)] for row in rows])


def timed(name, times):
    return as_text([[name, *HEADER[1:]], *([str(time), *row[1:]] for time, row in zip(times, ROWS, strict=True))])


@pytest.mark.parametrize("unit", [1, 0.01, 0.001])
@pytest.mark.parametrize("facing", [0, 90, 180, 250])
@pytest.mark.parametrize("z_up", [False, True])
def test_unit_up_axis_and_facing_are_read_off_hands_and_shoulders_alone(read, unit, facing, z_up):
    stage = Rotation.from_euler("y", facing, degrees=True)
    rows = Puppet(stage=Z_UP * stage if z_up else stage, unit=unit).rows()
    assert_same(read("a.csv", only(lambda name: name == "time" or "Hand" in name or "tArm" in name, rows)))


def test_a_camera_has_y_down(read):
    assert_same(read("a.csv", as_text(Puppet(stage=Rotation.from_euler("x", np.pi)).rows())))


@pytest.mark.parametrize(
    "spelling", ["{joint}_{axis}position", "{joint}{axis}", "{joint}.pos.{axis}", "{joint} {axis} (m)"]
)
def test_column_spellings(read, spelling):
    assert_same(read("a.csv", as_text(PUPPET.rows(spelling))))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + as_text([HEADER], ";").upper() + as_text(ROWS, ";").replace(".", ",").replace("\n", "\r\n"),
        as_text([HEADER, *([f'"{cell}"'.replace(".", ",") for cell in row] for row in ROWS)]),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "   "),
        CLEAN.replace("\n", ",\n"),
        "Take 7, exported on Monday\n\n" + CLEAN.replace("\n", "\n\n") + ",,,\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        as_text([HEADER, ["s"] + ["m"] * (len(HEADER) - 1), *ROWS]),
        as_text([HEADER, *ROWS[:20], HEADER, [""] * len(HEADER), *ROWS[20:]]),
        as_text([["note", *HEADER], *(['"left, then right"', *row] for row in ROWS)]),
        as_text([HEADER, *ROWS[::-1]]),
        as_text([HEADER, *ROWS[:9], ROWS[10], ROWS[9], *ROWS[10:]]),
        timed("Time (ms)", PUPPET.times * 1e3),
        timed("timestamp", PUPPET.times * 1e3 + 1.7e12),
        timed("%time", (PUPPET.times * 1e9).astype(int) + 17 * 10**17),
        timed("time", [f"0 days 00:00:{time:09.6f}" for time in PUPPET.times]),
        timed(
            "time", [f"2026-03-01T14:{1 + (59 + time) // 60:02.0f}:{(59 + time) % 60:09.6f}Z" for time in PUPPET.times]
        ),
        timed("t", PUPPET.times + 1.7e9),
    ],
    ids=range(19),
)
def test_tables_as_people_save_them(read, text):
    assert_same(read("TAKE.CSV", text))


@pytest.mark.parametrize(
    "text", [timed("frame", range(45)), timed("time", range(45)), timed("time", [0] * 45)], ids=range(3)
)
def test_a_rate_is_never_guessed(read, text):
    with pytest.raises(InputError, match="--fps"):
        read("a.csv", text)
    assert_same(read("a.csv", text, fps=FPS))


def test_fps_overrides_the_time_column(read):
    assert read("a.csv", CLEAN, fps=15).seconds == pytest.approx(3)


@pytest.mark.parametrize("lost", ["", "NaN", "#N/A", "0"])
def test_lost_tracking_is_nan(read, lost):
    rows = [list(row) for row in ROWS]
    for row in rows[:15] + rows[30:32]:
        row[LEFT_HAND] = [lost] * 3
    expected = PUPPET.expected.copy()
    expected[[*range(15), 30, 31], 0] = np.nan
    assert_allclose(read("a.csv", as_text([HEADER, *rows])).points, expected, atol=1e-5)


def test_a_body_that_appears_late_keeps_its_time(read):
    empty = [[row[0]] + [""] * (len(HEADER) - 1) for row in ROWS[:40]]
    motion = read("a.csv", as_text([HEADER, *empty, *ROWS[40:]]).replace("\n", "\n" * 200))
    assert np.isnan(motion.points[:40]).all()
    assert_allclose(motion.points[40:], PUPPET.expected[40:], atol=1e-5)


def test_the_up_axis_waits_for_the_hands(read):
    header, *rows = Puppet(stage=Z_UP).rows()
    for row in rows[:40]:
        row[LEFT_HAND] = row[-3:] = [""] * 3
    text = only(lambda name: name == "time" or "Hand" in name or "tArm" in name, [header, *rows])
    assert_allclose(read("a.csv", text).points[40:], PUPPET.expected[40:], atol=1e-5)


def test_without_times_an_empty_row_is_a_lost_frame_except_at_the_end(read):
    empty = [""] * len(HEADER)
    text = only(lambda name: name != "time", [HEADER, empty, *ROWS[1:5], empty, *ROWS[6:], empty])
    assert np.isnan(read("a.csv", text, fps=FPS).points[:, 0, 0]).tolist() == [frame in (0, 5) for frame in range(45)]


def test_flat_poses_keep_a_steady_frame_and_lose_frames_whose_shoulders_meet(read):
    joints = {name: place * [1, 1, 0] for name, place in PUPPET.positions().items()}
    joints["LeftArm"][7] = joints["RightArm"][7] + [0.01, 0.05, 0]
    points = skeleton_motion(PUPPET.times, joints).points
    assert np.isnan(points[7]).all()
    points, expected = np.delete(points, 7, axis=0), np.delete(PUPPET.expected, 7, axis=0)
    assert (points[..., 0] == 0).all()
    assert_allclose(points[..., 2], expected[..., 2], atol=1e-5)
    assert_allclose(read("a.csv", only(lambda name: not name.endswith("z"))).points[8:], points[7:], atol=1e-5)


def test_the_head(read):
    assert_allclose(read("a.csv", CLEAN, points=["head"]).points.mean(axis=0), [[0.02, 0, 0.17]], atol=0.03)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (as_text(ROWS), "no header"),
        (as_text([HEADER]), "fewer than two frames"),
        (only(lambda name: name != "RightHand.z"), "no column for RightHand.z"),
        (only(lambda name: "Arm" not in name and "Shoulder" not in name), "both shoulders"),
        (CLEAN.replace("Spine.", "LeftHand."), "two columns are named LeftHand.x"),
        (CLEAN.replace("Spine.", "B:LeftHand.").replace(",LeftHand", ",A:LeftHand"), "could be the left hand"),
        (CLEAN.replace(ROWS[40][LEFT_HAND][0], "#DIV/0!"), "line 42, column LeftHand.x: '#DIV/0!' is not a number"),
        (as_text([HEADER]) + as_text(ROWS).replace(".", ","), "line 2 has 68 cells, but the header has 34"),
        (as_text([HEADER, *ROWS, *ROWS]), "time jumps back from 1.46667 s to 0 s"),
        ("time,HeadYaw\n0,0\n0.1,0.1\n", "--urdf"),
    ],
    ids=range(12),
)
def test_a_broken_table_gets_a_message_with_the_cause(read, text, message):
    with pytest.raises(InputError, match=r"a\.csv: .*" + message):
        read("a.csv", text)
