"""Names in charts."""

from evaluator_ros.report.labels import WIDEST, chart_label, chart_labels


def test_long_names_stay_apart_wherever_they_differ():
    long = "diffusion_" * 5
    for names in ([f"a{long}", f"b{long}"], [f"{long}a", f"{long}b"], [f"{long}a{long}", f"{long}b{long}"]):
        labels = chart_labels(names)
        assert len(set(labels)) == 2
        assert max(map(len, labels)) <= WIDEST + len("1. ")


def test_wide_letters_count_twice_and_only_what_cannot_be_printed_is_escaped():
    assert len(chart_label("\u63d0\u6848" * 30)) <= WIDEST // 2
    assert chart_label("\u63d0\u3000\u6848\a") == "\u63d0 \u6848\\x07"
