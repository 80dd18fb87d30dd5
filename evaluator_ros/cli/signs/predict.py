"""Predict the signs that words call for."""

import argparse
import re
from pathlib import Path

from evaluator_ros.cli.options import add_force_argument
from evaluator_ros.cli.signs.options import add_words_tier_argument
from evaluator_ros.errors import InputError, naming
from evaluator_ros.files.output import check_outputs, table_of, write_csv
from evaluator_ros.printing import note, print_json, print_table

COLUMNS = ("start", "end", "sign", "words")
LARGEST_TEXT = 10**7  # characters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    speech = parser.add_mutually_exclusive_group(required=True)
    speech.add_argument("words", nargs="?", type=Path, help="an ELAN file, a table of start, end and word, or a .txt")
    speech.add_argument("--text", help="plain text, in place of a file")
    add("--rate", type=float, metavar="N", help="words a minute of plain text (default: 150)")
    add_words_tier_argument(parser)
    add("--audio", type=Path, help="the speech, for a model trained with prosody")
    add("--model", default="head", metavar="NAME|FILE", help="head (default), hand, or an ONNX file")
    add("--balance", type=float, metavar="B", help="how far to favour rare signs, from 0 to 1 (default: the model's)")
    add("--out", type=Path, metavar="FILE", help="write a .csv or an .eaf")
    add("--json", action="store_true", help="print one JSON object a sign")
    add_force_argument(parser)


def run(options: argparse.Namespace) -> None:
    from evaluator_ros.signs.annotations import WORDS_PER_MINUTE, Annotation, time_text
    from evaluator_ros.signs.planner import load_planner
    from evaluator_ros.signs.tiers import read_words

    if options.out:
        if options.out.suffix.lower() not in (".csv", ".eaf"):
            raise InputError(f"--out must end in .csv or .eaf, unlike {options.out}.")
        is_ours = table_of(COLUMNS) if options.out.suffix.lower() == ".csv" else _is_our_elan
        check_outputs([(options.out, is_ours)], [options.words, options.audio, Path(options.model)], options.force)
    if options.words and options.words.suffix.lower() != ".txt":
        words = read_words(options.words, options.words_tier)
    else:
        text = _read_text(options.words) if options.words else options.text
        words = time_text(text, WORDS_PER_MINUTE if options.rate is None else options.rate)
    planner = load_planner(options.model)
    if options.audio and not planner.spec.encoding.prosody:
        note("This model was trained without prosody, so the audio plays no part.")
    signs = planner.plan(words, options.audio, options.balance)
    if not signs:
        raise InputError(f"there are no words in {options.words or 'the text'}.")

    if options.out and options.out.suffix.lower() == ".eaf":
        from evaluator_ros.signs.elan import write_elan

        tiers = {"words": sorted(words), "signs": [Annotation(*sign[:3]) for sign in signs]}
        write_elan(options.out, tiers, options.audio)
    elif options.out:
        write_csv(options.out, COLUMNS, signs)
    if options.json:
        for sign in signs:
            print_json(dict(zip(COLUMNS, sign, strict=True), model=planner.label))
    elif not options.out:
        print_table(COLUMNS, signs)


def _is_our_elan(path: Path) -> bool:
    from evaluator_ros.signs.elan import is_as_written

    return is_as_written(path)


def _read_text(path: Path) -> str:
    with naming(path), path.open(encoding="utf-8-sig") as file:
        text = file.read(LARGEST_TEXT + 1)
        if len(text) > LARGEST_TEXT:
            raise InputError(f"the text is longer than the limit of {LARGEST_TEXT:,} characters.")
        first_words = set(re.split(r"\W+", text.lower().partition("\n")[0]))
        if {"start", "end", "word"} <= first_words and re.search(r"\n\d", text):
            raise InputError("a .txt is read as plain text, but this looks like a table. Name it .tsv or .csv.")
        return text
