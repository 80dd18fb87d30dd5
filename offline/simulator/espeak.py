"""espeak-ng's voices, and its transcriptions, which Piper's voices read too."""

import base64
import json
import re
import subprocess
import sys
from collections.abc import Sequence
from ctypes.util import find_library
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from evaluator_ros.errors import InputError
from evaluator_ros.offline.simulator.speech import STRESS, VOWELS, Speech, sentence

ACCENTS = ("en-us", "en", "en-gb-x-rp", "en-gb-scotland", "en-029")
VARIANTS = ("m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4", "f5", "klatt", "klatt2", "klatt3", "Andy", "Annie")


def speak(texts: Sequence[str], random: np.random.Generator) -> list[Speech]:
    """In one voice, drawn from many. A text whose vowels cannot be matched with its transcription is left out."""
    ranges = {"words_a_minute": (125, 200), "pitch": (25, 75), "pitch_range": (10, 90)}
    settings = {name: int(random.integers(*limits)) for name, limits in ranges.items()}
    spoken = []
    for said in _run(texts, f"{random.choice(ACCENTS)}+{random.choice(VARIANTS)}", settings):
        samples = np.frombuffer(base64.b64decode(said["pcm"]), np.int16) / 2**15
        phonemes = pairwise([*said["phonemes"], ("", len(samples) / said["rate"])])
        middles = [(start + end) / 2 for (name, start), (_, end) in phonemes if VOWELS & set(name)]
        stressed = [STRESS in name for name in re.split("[_ ]", " ".join(said["clauses"])) if VOWELS & set(name)]
        if len(middles) == len(stressed):
            spoken.append(sentence(samples, said["rate"], np.compress(stressed, middles).tolist()))
    return spoken


def transcribe(texts: Sequence[str], voice: str) -> list[str]:
    """Each text in IPA, with a comma between clauses and its own last mark."""
    clauses = (", ".join(filter(None, map(str.strip, said["clauses"]))) for said in _run(texts, voice, {}))
    return [
        phonemes.replace("_", "") + text[-1] * (text[-1] in ".?!")
        for phonemes, text in zip(clauses, texts, strict=True)
    ]


def _run(texts: Sequence[str], voice: str, settings: dict[str, int]) -> list[dict[str, Any]]:
    """For each text: `pcm` in base 64 and its `rate`, `phonemes` with their starts in seconds, and `clauses` in IPA."""
    if not find_library("espeak-ng"):
        raise InputError("simulated speech needs espeak-ng. On Debian and Ubuntu: apt install espeak-ng")
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("espeak_process.py"))]
    request = json.dumps({"voice": voice, "settings": settings, "texts": list(texts)})
    done = subprocess.run(command, input=request, capture_output=True, text=True)
    if done.returncode:
        raise InputError(f"espeak-ng failed: {done.stderr.strip()[-300:]}")
    return list(json.loads(done.stdout))
