"""The paper's handwriting experiment, on the letters of Kassel, and of Taskar, Guestrin and Koller (2003)."""

import gzip
import time
import warnings
import zlib
from collections.abc import Mapping
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import IntArray
from evaluator_ros.errors import InputError
from evaluator_ros.offline.signs.fitting import best_paths, fit
from evaluator_ros.offline.signs.letter_images import COLUMNS, ROWS
from evaluator_ros.offline.signs.recipes import LETTER_FOLDS, Recipe
from evaluator_ros.offline.signs.sequences import Sequences

MOST_LETTERS = 1_000_000
LETTER, NEXT_ID, FOLD, FIRST_PIXEL = 1, 2, 5, 6  # columns

# Table 3 of the paper.
PAPER_ACCURACY = {
    "crf": 0.858,
    "crf2": 0.9332,
    "svm": 0.8615,
    "forest": 0.9697,
    "cnf": 0.9111,
    "neurocrf": 0.9544,
    "no-edge": 0.9721,
    "paper": 0.9915,
    "paper-adam": 0.9915,
}


class Letters(NamedTuple):
    words: Sequences
    folds: IntArray  # of each word


class FoldResult(NamedTuple):
    model: str
    fold: int
    accuracy: float
    cpu_seconds: float


def read_letters(path: Path) -> Letters:
    """From letter.data or letter.data.gz."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about empty lines
            table = np.loadtxt(
                file,
                np.int32,
                usecols=range(FIRST_PIXEL + ROWS * COLUMNS),
                converters={LETTER: lambda letter: ascii_lowercase.index(letter.lower())},
                max_rows=MOST_LETTERS + 1,
                ndmin=2,
            )
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(
            f"{path} is not letter.data, with rows of id, letter, next id, word, position, fold and 128 pixels: {error}"
        ) from error
    if len(table) > MOST_LETTERS:
        raise InputError(f"{path} has more than the limit of {MOST_LETTERS:,} letters.")
    last_letters = np.flatnonzero(table[:, NEXT_ID] == -1)
    if not len(table) or np.any((table[:, NEXT_ID] != -1) & (table[:, NEXT_ID] != np.r_[table[1:, 0], -1])):
        raise InputError(f"{path} must hold whole words: each letter's next id is that of the row below, or -1.")
    pixels, labels = table[:, FIRST_PIXEL:].astype(np.float32), table[:, LETTER].astype(np.int64)
    return Letters(Sequences(pixels, labels, np.diff(last_letters, prepend=-1)), table[last_letters, FOLD])


def run_fold(letters: Letters, model: str, recipes: Mapping[str, Recipe], fold: int, tuning: bool) -> FoldResult:
    """Train on the other folds and score this one. When `tuning`, leave it out altogether and score the next."""
    started = time.process_time()
    scored = (fold + tuning) % LETTER_FOLDS
    training = letters.words.take(np.flatnonzero((letters.folds != fold) & (letters.folds != scored)))
    test = letters.words.take(np.flatnonzero(letters.folds == scored))
    if len(training) < 2 or not len(test):
        raise InputError(f"there must be words both in fold {scored} and outside it.")
    scorer = fit(model, recipes, training, len(ascii_lowercase), seed=fold)
    accuracy = float(np.mean(best_paths(scorer, test) == test.labels))
    return FoldResult(model, scored, accuracy, time.process_time() - started)
