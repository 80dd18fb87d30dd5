"""Label schemes: which sign each annotator's label stands for."""

import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import Path

from evaluator_ros.errors import InputError
from evaluator_ros.files.table import read_records

REST = "Rest"  # no gesture
UNKNOWN = "?"  # nobody could see: such frames are left out

# Table 1 of the paper.
PAPER_SIGNS = (
    *(REST, "Palm face up", "Head nod", "Wipe", "Whole", "Frame", "Dismiss", "Block", "Shrug", "More-Or-Less"),
    *("Process", "Deictic.Other", "Deictic.Self", "Beats"),
)

# From a label, in which * stands for any text, to its sign. The first that matches counts.
Scheme = dict[str, str]

SCHEMES: dict[str, Scheme] = {
    "paper": {sign: sign for sign in PAPER_SIGNS},
    "ami-hand": {
        "no_comm_hand": REST,
        "off_camera": UNKNOWN,
        "point_p_*": "Point at person",
        "point_a_*": "Point at thing",
        "point_l_*": "Point at thing",
        "comm_interact_*": "Handle object",
        "other_comm_hand*": "Other",
    },
    # The form after the colon (nod, shake) is dropped, because many files never mark it.
    "ami-head": {
        "no_comm_head": REST,
        "off_camera": UNKNOWN,
        "emphasis_signal*": "Emphasis",
        "concord_signal*": "Concord",
        "discord_signal*": "Discord",
        "negative_signal*": "Negative",
        "turn_signal*": "Turn",
        "deixis_signal*": "Deixis",
        "other_comm_head*": "Other",
    },
    "gesture-amr": {"*icon-GA*": "Icon", "*iconic-GA*": "Icon", "*deixis-GA*": "Deixis", "*emblem-GA*": "Emblem"},
}


def signs_of_labels(labels: Collection[str], scheme: str | None = None) -> dict[str, str]:
    """Each label's sign in a built-in scheme or a table of `label` and `sign`.

    Without a scheme, the built-in one that knows every label is used, or else the labels are their own signs.
    """
    if scheme is None:
        own = {label: label for label in sorted(labels)}
        choices = (_apply(rules, labels) for rules in SCHEMES.values())
        return next((signs for signs in choices if len(signs) == len(labels)), None) or _one_spelling(own)
    signs = _apply(SCHEMES.get(scheme) or _read_scheme(Path(scheme)), labels)
    if missing := sorted(set(labels) - set(signs)):
        shown = ", ".join(repr(label[:40]) for label in missing[:8])
        raise InputError(f"the scheme {scheme} has no sign for {len(missing)} of the labels, such as {shown}.")
    return _one_spelling(signs)


def _apply(scheme: Scheme, labels: Collection[str]) -> dict[str, str]:
    rules = [(_plain(pattern), sign) for pattern, sign in reversed(scheme.items())]  # so that the first one wins
    return {label: sign for label in sorted(labels) for pattern, sign in rules if fnmatchcase(_plain(label), pattern)}


def _one_spelling(signs: dict[str, str]) -> dict[str, str]:
    spellings = {_plain(REST): REST}
    return {label: spellings.setdefault(_plain(sign), sign) for label, sign in signs.items()}


def _plain(label: str) -> str:
    """Without what people vary as they type: letter case, and what stands between words."""
    return re.sub(r"[\s._-]+", " ", label.casefold()).strip().replace("[", "(")  # fnmatch reads [ as a set


def _read_scheme(path: Path) -> Scheme:
    if not path.is_file():
        raise InputError(f"the scheme {path} is neither a file nor one of {', '.join(SCHEMES)}.")
    scheme: Scheme = {}
    for row in read_records(path, ("label", "sign")):
        if not row["sign"]:
            raise InputError(f"{path}: the label {row['label']!r} has no sign. Write {REST} for no gesture.")
        scheme.setdefault(row["label"], row["sign"])
    return scheme
