"""Interleaved PCM bytes, cut anywhere, to mono float32."""

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.signals.mono import full_scale, to_mono
from evaluator_ros.errors import InputError

# GStreamer's names, with numpy's for the same. numpy has no three-byte integers: `_numbers` widens them.
SAMPLE_FORMATS = {
    "S8": "<i1",
    "U8": "<u1",
    "S16LE": "<i2",
    "S16BE": ">i2",
    "U16LE": "<u2",
    "U16BE": ">u2",
    "S24LE": "<i3",
    "S24BE": ">i3",
    "S32LE": "<i4",
    "S32BE": ">i4",
    "F32LE": "<f4",
    "F32BE": ">f4",
    "F64LE": "<f8",
    "F64BE": ">f8",
}
NOISE_STEP = 0.25  # mean step between samples: bytes read the wrong way give about 0.6, loud speech 0.05
PROBE_SAMPLES = 2048


def sample_type(sample_format: str) -> str:
    """The entry of SAMPLE_FORMATS for a name in any letter case, or in ALSA's spelling (S16_LE)."""
    name = sample_format.strip().upper().replace("_", "")
    if name not in SAMPLE_FORMATS:
        raise InputError(f"unknown sample_format {sample_format[:40]!r}. Choose from {', '.join(SAMPLE_FORMATS)}.")
    return SAMPLE_FORMATS[name]


def is_noise(samples: FloatArray) -> bool:
    return bool(np.abs(samples[1:] - samples[:-1]).sum() > NOISE_STEP * len(samples))


class PcmDecoder:
    def __init__(self, sample_format: str, channels: int) -> None:
        self._type = sample_type(sample_format)
        self._width = int(self._type[2])
        self._dtype = None if self._width == 3 else np.dtype(self._type)
        self._channels = channels
        self._rest = b""
        self._splits_samples = False

    def decode(self, data: bytes) -> FloatArray:
        self._splits_samples |= len(data) % self._width > 0
        data = self._rest + data
        if self._splits_samples:
            data = data[self._first_whole_sample(data) :]
        whole = len(data) - len(data) % (self._width * self._channels)
        self._rest = data[whole:]
        numbers = self._numbers(data[:whole])
        return numbers if self._channels == 1 else to_mono(numbers.reshape(-1, self._channels))

    def _first_whole_sample(self, data: bytes) -> int:
        """After a lost chunk, or on joining late, the bytes may start in the middle of a sample."""
        size = min(len(data) // self._width - 1, PROBE_SAMPLES) * self._width
        if size < 32 * self._width or not is_noise(self._numbers(data[:size])):
            return 0
        readings = (self._numbers(data[skip : skip + size]) for skip in range(self._width))
        return int(np.argmax([-1 if is_noise(samples) else np.abs(samples).mean() for samples in readings]))

    def _numbers(self, data: bytes) -> FloatArray:
        """Whole samples, scaled to lie from -1 to 1."""
        if self._dtype is None:
            order = self._type[0]
            triples = np.frombuffer(data, np.uint8).reshape(-1, 3)
            values = np.pad(triples, ((0, 0), (1, 0) if order == "<" else (0, 1))).view(f"{order}i4")[:, 0]
        else:
            values = np.frombuffer(data, self._dtype)
        return _bounded(values) if self._type[1] == "f" else full_scale(values)


def _bounded(values: FloatArray) -> FloatArray:
    sizes = np.abs(values)
    if len(sizes) and not sizes[sizes.argmax()] <= 1:  # NaN fails this too; argmax is far quicker to start than max
        values = np.nan_to_num(values, posinf=0, neginf=0)
        whole_numbers = (values == np.rint(values)).all()  # 16-bit samples that a bridge did not scale
        values = np.clip(values / 32768 if whole_numbers else values, -1, 1)
    return values.astype(np.float32, copy=False)
