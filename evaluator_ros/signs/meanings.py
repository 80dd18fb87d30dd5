"""What each word means where it stands, by a pretrained encoder of English (MiniLM, Apache-2.0)."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.model.kinds import start_session
from evaluator_ros.files.hub import hub_file

ENCODER, MEANING_WIDTH = "Xenova/all-MiniLM-L6-v2", 384
WORDS_AT_ONCE, MOST_TOKENS = 48, 512


def meanings(words: Sequence[str]) -> FloatArray:
    """Shaped (words, MEANING_WIDTH)."""
    (tokenizer, session), found = _encoder(), np.zeros((len(words), MEANING_WIDTH), np.float32)
    for some in np.array_split(np.arange(len(words)), 1 + len(words) // WORDS_AT_ONCE):
        encoded = tokenizer.encode([words[number] for number in some.tolist()], is_pretokenized=True)
        ids = np.array([encoded.ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        for word, state in reversed([*zip(encoded.word_ids, session.run(None, inputs)[0][0], strict=True)]):
            if word is not None:
                found[some[word]] = state  # its first token's stays
    return found


@cache
def _encoder() -> tuple[Any, Any]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(hub_file(ENCODER, "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer, start_session(hub_file(ENCODER, "onnx/model_quantized.onnx").read_bytes())
