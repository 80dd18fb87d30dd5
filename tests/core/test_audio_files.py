"""Sound in any container, however carelessly it was written."""

import io
import os

import av
import numpy as np
import pytest
import soundfile
from performances import RATE, Performance, evaluator

from evaluator_ros.api import score_arrays
from evaluator_ros.errors import InputError
from evaluator_ros.files.audio import open_audio

SPEAKER = Performance(seconds=12)


class Pipe:
    """A writer cannot go back in it to fill in sizes."""

    data = b""

    def write(self, data):
        self.data += bytes(data)
        return len(data)


def encoded(container, codec, file=None, gap=0, **options):
    """`gap` seconds are left out after the first five."""
    file = file or io.BytesIO()
    with av.open(file, "w", format=container) as output:
        stream = output.add_stream(codec, rate=RATE, layout="mono", options=options)
        for second in [*range(5), *range(5 + gap, 12)]:
            frame = av.AudioFrame.from_ndarray(SPEAKER.audio()[None, second * RATE :][:, :RATE], "fltp", "mono")
            frame.sample_rate, frame.pts = RATE, second * RATE
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return file.data if isinstance(file, Pipe) else file.getvalue()


def unsized(size):
    data = bytearray(encoded("wav", "pcm_s16le"))
    for at in (4, data.index(b"data") + 4):
        data[at : at + 4] = size
    return data


FILES = {
    "a.m4a": lambda: encoded("ipod", "aac"),
    "a.mp4": lambda: encoded("mp4", "aac"),
    "a.mov": lambda: encoded("mov", "pcm_s16le"),
    "a.webm": lambda: encoded("webm", "libopus"),
    "piped.flac": lambda: encoded("flac", "flac", Pipe()),
    "no header.mp3": lambda: encoded("mp3", "libmp3lame", Pipe(), abr="1", b="48000"),
    "zero sizes.wav": lambda: unsized(bytes(4)),
    "full sizes.wav": lambda: unsized(b"\xff" * 4),
}


@pytest.mark.parametrize("name", FILES)
def test_it_has_its_true_length_and_any_stretch_can_be_read(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name]())
    audio = open_audio(tmp_path / name)
    samples = audio.read()
    assert [audio.seconds, len(samples) / audio.rate] == pytest.approx([12, 12], abs=0.15)
    assert samples.std() == pytest.approx(SPEAKER.audio().std(), rel=0.1)
    stretch = np.concatenate(list(audio.blocks(6, 2)))
    assert len(stretch) == 2 * audio.rate
    assert np.abs(stretch).mean() == pytest.approx(np.abs(samples[6 * audio.rate : 8 * audio.rate]).mean(), rel=0.02)


def test_sound_that_a_recorder_dropped_is_silence(tmp_path):
    (tmp_path / "a.mkv").write_bytes(encoded("matroska", "pcm_s16le", gap=2))
    samples = open_audio(tmp_path / "a.mkv").read()
    assert not samples[5 * RATE : 7 * RATE].any()
    np.testing.assert_allclose(samples[7 * RATE :], SPEAKER.audio()[7 * RATE :], atol=1e-4)


def test_stereo_in_antiphase_is_heard(tmp_path):
    stereo = np.outer(SPEAKER.audio(), [1, -1])
    soundfile.write(tmp_path / "a.wav", stereo, RATE)
    np.testing.assert_allclose(open_audio(tmp_path / "a.wav").read(), SPEAKER.audio(), atol=1e-4)
    scores = [score_arrays(audio, RATE, SPEAKER.hands(), 30).verdict.score for audio in (stereo, SPEAKER.audio())]
    assert scores[0] == pytest.approx(scores[1], abs=1e-4)


def test_a_playlist_is_not_followed(tmp_path):
    soundfile.write(tmp_path / "other.wav", SPEAKER.audio(), RATE)
    (tmp_path / "a.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(InputError, match="not audio"):
        open_audio(tmp_path / "a.wav")


def test_names_that_are_not_utf8(tmp_path, capfd):
    name = os.fsdecode(b"caf\xe9")
    audio, motion = SPEAKER.write(tmp_path / "a.wav", tmp_path / "a.csv")
    take = audio.rename(tmp_path / f"{name}.wav"), motion.rename(tmp_path / f"{name}.csv")
    assert evaluator(capfd, "score", *take, "--report", tmp_path / f"{name}.html")[0] == 0
    assert evaluator(capfd, "check", *take, "--junit", tmp_path / f"{name}.xml")[0] in (0, 4)
    outputs = "--report", tmp_path / "b.html", "--clips-csv", tmp_path / "b.txt"
    assert evaluator(capfd, "compare", "--audio", tmp_path, tmp_path, *outputs, "--jobs", 1)[0] == 0


@pytest.mark.parametrize("delay", [-2, 2])
@pytest.mark.parametrize("as_table", [False, True])
def test_audio_delay_puts_files_back_in_step(delay, as_table, tmp_path, capsys):
    speaker = Performance(seconds=40)
    take = speaker.write(tmp_path / "a.wav", tmp_path / "a.csv", speaker.hands(late=delay))
    (tmp_path / "pairs.csv").write_text("audio,motion\na.wav,a.csv\n")
    inputs = ("--pairs", tmp_path / "pairs.csv") if as_table else take
    (off,), (mended,) = (evaluator(capsys, "score", *inputs, "--json", "--audio-delay", s)[1] for s in (0, delay))
    assert off["lag"] - mended["lag"] == pytest.approx(delay, abs=0.02)


@pytest.mark.parametrize("true_rate", [29.1, 30, 30.9])
def test_motion_that_drifts_gets_a_note_with_its_true_frame_rate(true_rate):
    speaker = Performance(seconds=60)
    notes = score_arrays(speaker.audio(), RATE, speaker.hands(true_rate)[:1740], 30).notes
    rates = [float(note.split("frame rate seems to be ")[1].split()[0]) for note in notes]
    assert rates == pytest.approx([true_rate] * (true_rate != 30), abs=0.1)
