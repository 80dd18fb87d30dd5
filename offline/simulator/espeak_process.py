"""Speaks through libespeak-ng, which alone tells when each phoneme starts. JSON in and out, as `espeak` describes.

It is a process of its own because the library keeps state from one text to the next, and a seed must repeat.
"""

import base64
import ctypes
import json
import sys
from ctypes.util import find_library
from typing import Any

SYNCHRONOUS, PHONEME_EVENTS_IN_IPA, UTF8, IPA = 2, 3, 1, 2
LAST_EVENT, PHONEME_EVENT = 0, 7
PARAMETERS = {"words_a_minute": 1, "pitch": 3, "pitch_range": 4}


class Event(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("kind", "message", "character", "length", "milliseconds", "sample")),
        ("user_data", ctypes.c_void_p),
        ("name", ctypes.c_char * 8),
    )


def transcribe(library: Any, text: str) -> list[str]:
    """Each clause in IPA, with stress marks, which the events lack."""
    rest, clauses = ctypes.c_char_p(text.encode()), []
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    while rest.value:
        clauses.append(library.espeak_TextToPhonemes(ctypes.byref(rest), UTF8, IPA | ord("_") << 8).decode())
    return clauses


def speak(library: Any, text: str) -> dict[str, object]:
    pcm, phonemes = bytearray(), []

    @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.POINTER(Event))  # type: ignore[untyped-decorator]
    def receive(samples: int, count: int, events: Any) -> int:
        pcm.extend(ctypes.string_at(samples, 2 * count) if samples else b"")
        for event in events:
            if event.kind == LAST_EVENT:
                break
            if event.kind == PHONEME_EVENT:
                phonemes.append((event.name.decode(errors="ignore"), event.milliseconds / 1000))
        return 0

    library.espeak_SetSynthCallback(receive)
    library.espeak_Synth(text.encode(), len(text.encode()) + 1, 0, 1, 0, UTF8, None, None)
    return {"pcm": base64.b64encode(pcm).decode(), "phonemes": phonemes, "clauses": transcribe(library, text)}


if __name__ == "__main__":
    request, espeak = json.load(sys.stdin), ctypes.CDLL(find_library("espeak-ng"))
    rate = espeak.espeak_Initialize(SYNCHRONOUS, 0, None, PHONEME_EVENTS_IN_IPA)
    if espeak.espeak_SetVoiceByName(request["voice"].encode()):
        sys.exit(f"espeak-ng has no voice {request['voice']}")
    for name, value in request["settings"].items():
        espeak.espeak_SetParameter(PARAMETERS[name], value, 0)
    json.dump([speak(espeak, text) | {"rate": rate} for text in request["texts"]], sys.stdout)
