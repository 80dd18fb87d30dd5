"""Audio messages to samples: every format, any cut, and bytes that are not what they seem."""

import sys
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import RATE, scripted
from traffic import AUDIO_DATA, ENCODINGS, as_bytes, audio_info, build, mp3, s16

from evaluator_ros.api import score_arrays
from evaluator_ros.bags.bag import open_bag
from evaluator_ros.errors import InputError
from evaluator_ros.messages.audio import MAX_MESSAGE_BYTES, AudioDecoder
from evaluator_ros.messages.audio_types import AUDIO_CHUNK, READERS, AudioFormat
from evaluator_ros.messages.pcm import SAMPLE_FORMATS

SPEECH = scripted().samples[RATE // 2 : 2 * RATE]
PCM, MP3 = s16(SPEECH).tobytes(), mp3(SPEECH, RATE)


def decode(pieces, decoder=None, **stated):
    decoder = decoder or AudioDecoder(AudioFormat(**stated))
    return [sound for piece in pieces for sound in decoder.decode(AUDIO_DATA, SimpleNamespace(data=piece), 0.0)]


def joined(sounds):
    return np.concatenate([sound.samples for sound in sounds])


def cut(data, size):
    return [data[first : first + size] for first in range(0, len(data), size)]


def encoded(sample_format, channels):
    order, kind, width = SAMPLE_FORMATS[sample_format]
    values = SPEECH.astype(float).repeat(channels)
    if kind == "f":
        return values.astype(SAMPLE_FORMATS[sample_format]).tobytes()
    numbers = np.round((values + (kind == "u")) * 2 ** (8 * int(width) - 1)).astype("<i8")
    columns = as_bytes(numbers).reshape(-1, 8)[:, : int(width)]
    return columns[:, :: 1 if order == "<" else -1].tobytes()


@pytest.mark.parametrize("sample_format", SAMPLE_FORMATS)
@pytest.mark.parametrize("channels", [1, 2, 4])
def test_every_format_cut_in_mid_sample(sample_format, channels):
    pieces = cut(encoded(sample_format, channels), 1001)
    samples = joined(decode(pieces, sample_rate=RATE, sample_format=sample_format.lower(), channels=channels))
    assert samples.dtype == np.float32
    np.testing.assert_allclose(samples, SPEECH, atol=0.005 if "8" in sample_format else 3e-5)


@pytest.mark.parametrize("data", [PCM, MP3, mp3(SPEECH, 44_100, tagged=True)], ids=["PCM", "MP3", "MP3 file"])
@given(cuts=st.lists(st.floats(0, 0.9), max_size=30))
def test_how_bytes_are_cut_changes_nothing(data, cuts):
    edges = [0, *sorted(int(share**3 * len(data)) for share in cuts), len(data)]
    pieces = [data[start:stop] for start, stop in pairwise(edges)]
    np.testing.assert_array_equal(joined(decode(pieces, sample_rate=RATE)), joined(decode([data], sample_rate=RATE)))


@pytest.mark.parametrize("rate", [8_000, 16_000, 22_050, 48_000])
@pytest.mark.parametrize("tagged", [False, True])
def test_mp3_keeps_its_place_in_time(rate, tagged):
    samples = scripted().audio(rate)[: 2 * rate]
    (sound,) = decode([mp3(samples, rate, tagged)])
    heard = sound.samples[round(sound.lead * rate) :][: len(samples)]
    assert sound.rate == rate
    assert np.corrcoef(heard, samples)[0, 1] > 0.99


@pytest.mark.parametrize("coding", ["wave", "MP3"])
def test_mp3_is_decoded_from_mid_frame_whatever_audio_info_says(coding):
    decoder = AudioDecoder(AudioFormat())
    decoder.set_info(audio_info(48_000, coding)[0].message)
    sounds = decode(cut(MP3[100:], 200), decoder)
    assert {sound.rate for sound in sounds} == {RATE}
    np.testing.assert_allclose(joined(sounds)[-RATE:], joined(decode([MP3]))[-RATE:], atol=1e-4)


def test_a_publisher_may_change_its_coding():
    streams = [PCM, MP3, mp3(SPEECH, 32_000, tagged=True), PCM]
    sounds = decode([piece for stream in streams for piece in cut(stream, 1000)], sample_rate=RATE)
    assert np.abs(joined(sounds)).max() < 1.1 * np.abs(SPEECH).max()  # no noise
    assert len(joined(sounds)) == pytest.approx(4 * len(SPEECH), rel=0.06)


def test_damage_inside_mp3_costs_only_the_damaged_frames():
    samples = joined(decode([MP3[:3000] + bytes(100) + MP3[3000:]]))
    np.testing.assert_allclose(samples[-RATE // 2 :], joined(decode([MP3]))[-RATE // 2 :], atol=1e-4)


@pytest.mark.parametrize("sample_format", ["S16LE", "S24LE", "F32LE"])
def test_a_lost_chunk_does_not_turn_the_rest_into_noise(sample_format):
    pieces = cut(encoded(sample_format, 1), 1001)
    samples = joined(decode(pieces[:9] + pieces[10:], sample_rate=RATE, sample_format=sample_format))
    np.testing.assert_allclose(samples[-RATE // 2 :], SPEECH[-RATE // 2 :], atol=1e-4)


def test_floats_on_the_scale_of_16_bits_are_not_clipped():
    message = build(AUDIO_CHUNK, {"sample_rate": RATE, "data": s16(SPEECH)})
    np.testing.assert_allclose(joined(AudioDecoder(AudioFormat()).decode(AUDIO_CHUNK, message, 0)), SPEECH, atol=1e-4)


def test_the_rate_is_never_guessed():
    decoder = AudioDecoder(AudioFormat())
    with pytest.raises(InputError, match="sample_rate parameter"):
        decode([PCM], decoder)
    decoder.set_info(audio_info(RATE, "wave")[0].message)
    assert decode([PCM], decoder)[0].rate == RATE


@pytest.mark.parametrize(
    ("info", "data", "words"),
    [
        ((RATE, "flac"), PCM, "flac"),
        ((RATE, "mp3"), PCM, "no MP3 frames"),
        ((RATE, "wave", 1, "S12"), PCM, "Choose from"),
        ((RATE, "wave", 200), PCM, "channels"),
        ((1, "wave"), PCM, "sample rate"),
        ((2**31, "wave"), PCM, "sample rate"),
        ((8000, "wave", 1, "U8"), 8000 * 601, "600 s"),
        ((RATE, "wave"), MAX_MESSAGE_BYTES + 2, "64 MB"),
        ((RATE, "mp3"), MP3 * 400, "600 s"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(info, data, words):
    decoder = AudioDecoder(AudioFormat())
    decoder.set_info(audio_info(*info)[0].message)
    with pytest.raises(InputError, match=words):
        decode([bytes(data)], decoder)


def test_the_other_packages_audio_data_is_refused():
    with pytest.raises(InputError, match="same name"):
        AudioDecoder(AudioFormat()).decode(AUDIO_DATA, SimpleNamespace(int16_data=[]), 0)


FRAGMENTS = st.sampled_from([MP3[:288], MP3[:900], MP3[100:], b"ID3", b"\xff\xf3\x88", b"\xff\xfb\x9c", PCM[4001:6000]])


@given(
    pieces=st.lists(st.lists(FRAGMENTS | st.binary(max_size=300), max_size=4).map(b"".join), max_size=8),
    sample_format=st.sampled_from(list(SAMPLE_FORMATS)),
)
def test_any_bytes_give_bounded_samples(pieces, sample_format):
    for sound in decode(pieces, sample_rate=RATE, sample_format=sample_format, channels=2):
        assert np.abs(sound.samples).max() <= 1


def test_soundless_frames_of_ever_changing_rates_end_quickly():
    frames = [
        header + b"\xc4Xing".ljust(size - 3, b"\0") for header, size in ((b"\xff\xf3\x18", 36), (b"\xff\xf3\x14", 24))
    ]
    assert decode([b"".join(3 * frame for frame in frames) * 2000]) == []


def test_only_mp3_needs_pyav(monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    assert decode([PCM], sample_rate=RATE)
    with pytest.raises(InputError, match="pip install av"):
        decode([MP3], sample_rate=RATE)


def test_every_audio_type_has_an_encoding_under_test():
    assert {encoding.type_name for encoding in ENCODINGS.values()} == set(READERS)


@pytest.mark.parametrize(
    ("name", "rate", "seconds"),
    [("jsk_konnichiwa", 16_000, 4.6), ("jsk_may_i_help_you", 16_000, 16.7), ("tiago_audio", 0, 5.9)],
)
def test_real_bags_decode_to_speech(shared, name, rate, seconds):
    decoder = AudioDecoder(AudioFormat(rate))
    with open_bag(shared / f"samples/bags/{name}.bag") as bag:
        sounds = [
            s for topic, message, at in bag.messages(bag.topics) for s in decoder.decode(topic.type_name, message, at)
        ]
    samples, rate = joined(sounds), sounds[0].rate
    assert len(samples) / rate == pytest.approx(seconds, abs=0.1)
    result = score_arrays(samples, rate, np.zeros((round(seconds * 20), 2, 3)), 20)
    f0 = result.windows["f0"][np.isfinite(result.windows["f0"])]
    assert result.utterances
    assert len(f0) >= 10
    assert 80 < np.median(f0) < 350
