"""Made-up speech and corpora with known answers."""

import numpy as np
from scipy.signal import lfilter

CUES = {"everything": "Whole", "myself": "Deictic.Self"}
FILLERS = ("so", "the", "and", "well", "then")


def vowel(f0=120.0, seconds=1.0, rate=16000, closing=0.16):
    """Rosenberg's glottal pulses through four formants. Their NAQ is 2 * closing / pi."""
    phase = np.arange(round(seconds * rate)) * f0 / rate % 1
    falling = np.cos(np.pi / 2 * np.clip((phase - 0.4) / closing, 0, 1))
    sound = np.diff(np.where(phase < 0.4, np.sin(np.pi / 2 * phase / 0.4) ** 2, falling), prepend=0)
    for centre, width in ((700, 80), (1200, 90), (2600, 120), (3400, 150)):
        radius = np.exp(-np.pi * width / rate)
        sound = lfilter([1], [1, -2 * radius * np.cos(2 * np.pi * centre / rate), radius**2], sound)
    return (0.3 * sound / np.abs(sound).max()).astype(np.float32)


def write_table(path, header, rows, separator="\t"):
    path.write_text("".join(separator.join(map(str, row)) + "\n" for row in (header.split(), *rows)), "utf-8")
    return path


def write_recording(folder, name, words, gestures):
    write_table(folder / f"{name}.words.tsv", "start end word", words)
    write_table(folder / f"{name}.gestures.tsv", "start end label", gestures)


def write_cued_corpus(folder, speakers=5, periods=12):
    """A word a second, in periods of six. Each of the CUES always comes with its sign."""
    random = np.random.default_rng(0)
    for speaker in range(speakers):
        starts = [10 * period + second for period in range(periods) for second in range(6)]
        words = [(start, start + 1, random.choice([*FILLERS, *CUES])) for start in starts]
        write_recording(folder, f"s{speaker}", words, [(*word[:2], CUES[word[2]]) for word in words if word[2] in CUES])
    return folder
