"""One audio topic's messages, of any supported type, to mono float32."""

from typing import Any, NamedTuple

from evaluator_ros.core.pipeline.live import Sound
from evaluator_ros.core.signals.speech_stream import MOST_CHANNELS, check_rate
from evaluator_ros.errors import InputError
from evaluator_ros.messages import mp3
from evaluator_ros.messages.audio_types import AudioFormat, read_packet
from evaluator_ros.messages.pcm import PcmDecoder, is_noise, sample_type

DEFAULT_FORMAT = AudioFormat(sample_format="S16LE", channels=1)
PCM_CODINGS = ("", "wave", "wav", "pcm", "raw")

MAX_MESSAGE_BYTES = 64 << 20
MAX_MESSAGE_SECONDS = 600


class _Chunk(NamedTuple):
    data: bytes
    stamp: float
    arrival: float


def check_format(stated: AudioFormat) -> None:
    """Refuse whatever is stated and cannot be right."""
    if stated.sample_rate:
        check_rate(stated.sample_rate)
    if not 0 <= stated.channels <= MOST_CHANNELS:
        raise InputError(f"channels is {stated.channels}, outside 1 to {MOST_CHANNELS}")
    if stated.sample_format:
        sample_type(stated.sample_format)


class AudioDecoder:
    """The format is the message's own, else that of the latest `AudioInfo`, else `fallback`."""

    def __init__(self, fallback: AudioFormat) -> None:
        check_format(fallback)
        self._fallback = self._format = fallback.completed_by(DEFAULT_FORMAT)
        self._coding = ""
        self._pcm: tuple[AudioFormat, PcmDecoder] | None = None
        self._mp3: mp3.Mp3Decoder | None = None
        self._known_pcm = False
        self._held: list[_Chunk] = []  # bytes that are still too few to tell MP3 from PCM

    def set_info(self, info: Any) -> None:
        if hasattr(info, "coding_format"):  # the other package's AudioInfo travels inside its audio
            stated = AudioFormat(info.sample_rate, info.sample_format, info.channels)
            self._format, self._coding = stated.completed_by(self._fallback), info.coding_format.strip().lower()

    def decode(self, type_name: str, message: Any, arrival: float) -> list[Sound]:
        packet = read_packet(type_name, message)
        data = memoryview(packet.data)
        if data.nbytes > MAX_MESSAGE_BYTES:
            raise InputError(f"one audio message holds more than {MAX_MESSAGE_BYTES >> 20} MB")
        if not data.nbytes:
            return []
        chunk = _Chunk(data.tobytes(), packet.stamp, arrival)
        if not packet.format.sample_format:
            return [sound for sound in self._decode_bytes(chunk) if len(sound.samples)]
        sound = self._decode_pcm(chunk, packet.format.completed_by(self._fallback))
        if packet.marks_end:
            sound = sound._replace(lead=len(sound.samples) / sound.rate)
        return [sound] if len(sound.samples) else []

    def _decode_bytes(self, chunk: _Chunk) -> list[Sound]:
        """The bytes themselves say whether they are MP3: `AudioInfo` may come late, or never."""
        if self._coding not in (*PCM_CODINGS, "mp3"):
            raise InputError(f"the audio is coded as {self._coding[:40]!r}. Publish 'wave' or 'mp3'.")
        if self._mp3:
            return self._decode_mp3(self._mp3, [chunk])
        if self._known_pcm and not chunk.data.startswith(b"ID3") and not mp3.HEADER.match(chunk.data):
            return self._decode_plain([chunk])
        self._known_pcm = False
        self._held.append(chunk)
        start, undecided = mp3.find_frames(b"".join(held.data for held in self._held))
        if undecided:
            return []
        chunks, self._held = self._held, []
        if start is None:
            return self._decode_plain(chunks)
        while start >= len(chunks[0].data):
            start -= len(chunks.pop(0).data)
        chunks[0] = chunks[0]._replace(data=chunks[0].data[start:])
        return self._decode_mp3(mp3.Mp3Decoder(MAX_MESSAGE_SECONDS), chunks)

    def _decode_mp3(self, decoder: mp3.Mp3Decoder, chunks: list[_Chunk]) -> list[Sound]:
        was_running, self._mp3, self._pcm = decoder is self._mp3, None, None
        sounds = []
        for chunk in chunks:
            samples, lead = decoder.decode(chunk.data)
            sounds.append(Sound(samples, decoder.rate, chunk.stamp, chunk.arrival, lead))
        rest = chunks[-1]._replace(data=decoder.rest)
        if not decoder.lost:
            self._mp3 = decoder
        elif not was_running or any(len(sound.samples) for sound in sounds):
            self._held = [rest._replace(data=rest.data[-mp3.SEARCH_BYTES // 2 :])]  # a closing tag, or damage
        else:
            return self._decode_bytes(rest)  # a new publisher, with another format
        return sounds

    def _decode_plain(self, chunks: list[_Chunk]) -> list[Sound]:
        if self._coding == "mp3":
            raise InputError("AudioInfo says that the audio is MP3, but its bytes hold no MP3 frames")
        sounds = [self._decode_pcm(chunk, self._format) for chunk in chunks]
        self._known_pcm = not is_noise(sounds[-1].samples)  # noise may be MP3 after all: look again
        return sounds

    def _decode_pcm(self, chunk: _Chunk, stated: AudioFormat) -> Sound:
        if not stated.sample_rate:
            raise InputError(
                "the audio's sample rate is stated nowhere. Set the sample_rate parameter (for a bag, --sample-rate)."
            )
        if not self._pcm or self._pcm[0] != stated:
            check_format(stated)
            self._pcm = stated, PcmDecoder(stated.sample_format, stated.channels)
        samples = self._pcm[1].decode(chunk.data)
        if len(samples) > MAX_MESSAGE_SECONDS * stated.sample_rate:
            raise InputError(f"one message holds more than {MAX_MESSAGE_SECONDS} s of audio")
        return Sound(samples, stated.sample_rate, chunk.stamp, chunk.arrival)
