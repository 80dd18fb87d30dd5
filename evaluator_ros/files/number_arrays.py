"""Arrays of plain numbers from `.npy` and `.npz` files. Pickled objects are never loaded."""

import math
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tokenize import TokenError
from typing import IO

import numpy as np
from numpy.lib import format as npy

from evaluator_ros.arrays import FloatArray
from evaluator_ros.errors import InputError

MAX_ARRAY_BYTES = 1_500_000_000  # ten hours of SMPL-X at 30 fps in double precision
MAX_COMPRESSION = 200  # real poses shrink to a third at best; zeros, to a thousandth
UNCHECKED_BYTES = 50_000_000
# What zipfile and numpy raise on a damaged or encrypted file.
DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, ValueError, EOFError, RuntimeError, TokenError, SyntaxError)


class StoredArray:
    """That of an `.npy` file, or the one of this name in an `.npz`. Only its header is read at first."""

    def __init__(self, path: Path, name: str = "") -> None:
        self._path, self._name, called = path, name, name or "the array"
        with self._opened() as (file, size):
            if size > MAX_ARRAY_BYTES:
                raise InputError(f"{called} is larger than the limit of {MAX_ARRAY_BYTES / 1e9:g} GB.")
            read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
            self.shape, self._by_column, self._dtype = read_header(file)
            self.size, self._start = math.prod(self.shape), file.tell()
        if self._dtype.kind not in "fiu":
            raise InputError(
                f"{called} must hold plain numbers, not {self._dtype.name}. Pickled objects are never loaded."
            )
        if min(self.shape, default=0) < 0 or self.size * self._dtype.itemsize > size:
            raise InputError(f"{called} claims the shape {self.shape}, which is more than the file holds.")

    def pieces(self, sizes: Iterable[int]) -> Iterator[FloatArray]:
        """Its numbers row by row, so many at a time."""
        with self._opened() as (file, _):
            file.seek(self._start)
            source: IO[bytes] = file
            if self._by_column:
                whole = np.frombuffer(file.read(self.size * self._dtype.itemsize), self._dtype, self.size)
                source = BytesIO(whole.reshape(self.shape, order="F").tobytes())
            for size in sizes:
                yield np.frombuffer(source.read(size * self._dtype.itemsize), self._dtype, size)

    @contextmanager
    def _opened(self) -> Iterator[tuple[IO[bytes], int]]:
        """With its size in bytes."""
        with _damage_explained(self._path), self._path.open("rb") as file:
            size = self._path.stat().st_size
            if self._name:
                archive = zipfile.ZipFile(file)
                entry = archive.getinfo(f"{self._name}.npy")
                size, packed = entry.file_size, min(entry.compress_size, size)
                if MAX_ARRAY_BYTES >= size > max(UNCHECKED_BYTES, MAX_COMPRESSION * packed):
                    raise InputError(
                        f"{self._name} unpacks to more than {MAX_COMPRESSION} times its size, "
                        "which real motion never does."
                    )
            yield archive.open(entry) if self._name else file, size


def array_names(path: Path) -> list[str]:
    """Those in an `.npz` file."""
    with _damage_explained(path), zipfile.ZipFile(path) as archive:
        return [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]


@contextmanager
def _damage_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f"this is no readable {path.suffix.lower()} file: {error}") from None
