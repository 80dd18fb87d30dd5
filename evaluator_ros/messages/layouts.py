"""Reads serialized messages quickly where most of each is the same text, in the same places, as in the one before."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from struct import Struct
from typing import Any, Generic, TypeVar

LITTLE_ENDIAN_CDR = b"\x00\x01"
CDR_START = 4  # after the bytes that name the encoding. Alignment counts from there
SIZES_KEPT, LAYOUTS_A_SIZE = 256, 32

Text = TypeVar("Text")
Read = TypeVar("Read")


class Layout:
    """Is walked along one message's fields, and then finds the numbers in any that has the same text."""

    def __init__(self, data: bytes, is_cdr: bool) -> None:
        self._data, self._is_cdr = data, is_cdr
        self._at = CDR_START * is_cdr
        self._texts: list[list[int]] = []  # the start and stop of each run of counts and strings
        self._numbers, self._numbers_end = "<", 0  # as a format of `struct`

    def header(self) -> None:
        self._at += 4 * (not self._is_cdr)  # ROS 1 numbers its messages
        self.numbers("iI", 4)
        self.string()

    def count(self) -> int:
        start = self._align(4)
        self._at += 4
        if not self._texts or self._texts[-1][1] <= self._numbers_end:
            self._texts.append([start, start])
        self._texts[-1][1] = self._at
        return int.from_bytes(self._data[start : self._at], "little")

    def string(self) -> None:
        length = self.count()
        self._texts[-1][1] = self._at = self._at + length

    def numbers(self, kinds: str, size: int) -> None:
        """A letter of `struct` for each, all of `size` bytes."""
        if kinds:
            self._numbers += f"{self._align(size) - self._numbers_end}x{kinds}"
            self._numbers_end = self._at = self._at + size * len(kinds)

    def structs(self) -> tuple[Struct, Struct]:
        """For the text and for the numbers."""
        ends = [0, *(stop for _, stop in self._texts)]
        texts = (f"{start - end}x{stop - start}s" for end, (start, stop) in zip(ends, self._texts, strict=False))
        return Struct("<" + "".join(texts)), Struct(self._numbers)

    def _align(self, size: int) -> int:
        self._at += (CDR_START - self._at) % size * self._is_cdr
        return self._at


class LayoutReader(ABC, Generic[Text, Read]):
    """Lets `deserialize` read the first message of each layout, and takes only the numbers from those that follow."""

    def __init__(self, deserialize: Callable[[bytes], Any], is_cdr: bool = True) -> None:
        self._deserialize, self._is_cdr = deserialize, is_cdr
        self._layouts: dict[int, deque[tuple[Struct, Struct, tuple[bytes, ...], Text]]] = {}  # by a message's size

    def __call__(self, data: bytes) -> Read:
        if self._is_cdr and not data.startswith(LITTLE_ENDIAN_CDR):
            return self._join(*self._split(self._deserialize(data)))
        for texts, numbers, expected, text in self._layouts.get(len(data), ()):
            if texts.unpack_from(data) == expected:
                return self._join(text, numbers.unpack_from(data))
        text, values = self._split(self._deserialize(data))
        self._walk(layout := Layout(data, self._is_cdr))
        if len(self._layouts) >= SIZES_KEPT:
            self._layouts.clear()
        texts, numbers = layout.structs()
        known = self._layouts.setdefault(len(data), deque(maxlen=LAYOUTS_A_SIZE))
        known.appendleft((texts, numbers, texts.unpack_from(data), text))
        return self._join(text, values)

    @abstractmethod
    def _split(self, message: Any) -> tuple[Text, Sequence[float]]:
        """A deserialized message's text, and the numbers that `_walk` marks."""

    @abstractmethod
    def _walk(self, layout: Layout) -> None:
        """Along the fields, as far as they are needed."""

    @abstractmethod
    def _join(self, text: Text, numbers: Sequence[float]) -> Read: ...
