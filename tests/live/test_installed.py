"""What `colcon test` runs: the installed package scores files, and its node scores topics alike."""

import pytest
from performances import Performance, evaluator
from scenes import from_file, scripted
from stand import stand
from traffic import voice


def test_the_command_scores_files(capsys, tmp_path):
    files = Performance(seconds=20).write(tmp_path / "a.wav", tmp_path / "a.csv")
    code, (record,), _ = evaluator(capsys, "score", *files, "--json")
    assert code == 0
    assert record["p_value"] < 0.05


def test_the_node_scores_topics_as_the_file_scores():
    scene = scripted(8)
    with stand(use_sim_time=True) as robot:
        robot.perform(scene, voice(scene))
        assert robot.mean_score() == pytest.approx(from_file(scene).verdict.score, abs=0.02)
