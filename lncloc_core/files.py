"""Opening what users give, and writing results so that a failed run leaves nothing half-written."""

import io
import lzma
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from xopen import xopen

from lncloc_core.errors import InputError

Source = str | os.PathLike[str] | BinaryIO


def source_name(source: Source) -> str:
    """What to call a source in a message."""
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else os.fspath(source)
    return str(getattr(source, "name", "the input"))


@contextmanager
def open_text(source: Source, errors: str = "strict") -> Iterator[TextIO]:
    """Open a path, `-` or a binary stream as UTF-8 text, unpacking it if its content is compressed."""
    name = source_name(source)
    with ExitStack() as stack:
        if source == "-":
            stream = sys.stdin.buffer
        elif isinstance(source, str | os.PathLike):
            try:
                stream = stack.enter_context(open(source, "rb"))
            except OSError as error:
                raise InputError(f"Cannot read {name[:200]}: {error.strerror}.") from error
        else:
            stream = source
        try:
            unpacked = xopen(io.BufferedReader(_Nameless(stream)), "rb", threads=0)
            yield stack.enter_context(io.TextIOWrapper(unpacked, encoding="utf-8-sig", errors=errors))
        except UnicodeDecodeError as error:
            raise InputError(f"{name} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet: CSV UTF-8).") from error
        except InputError:
            raise
        except (EOFError, OSError, zlib.error, lzma.LZMAError, *_INFLATE_ERRORS) as error:
            raise InputError(f"{name} is cut off or damaged ({error}). Copy or download it again.") from error


class _Nameless(io.RawIOBase):
    """Hides a stream's name, as xopen trusts an extension over the content, and leaves the stream open."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


# xopen inflates with whichever of these it has imported on this platform, and each has its own error type.
_INFLATE_ERRORS = tuple(sys.modules[m].error for m in ("isal.isal_zlib", "zlib_ng.zlib_ng") if m in sys.modules)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block finishes."""
    path = path.resolve()
    try:
        scratch = Path(tempfile.mkdtemp(prefix=f".{path.name}.", dir=path.parent))
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    try:
        yield scratch / path.name
        (scratch / path.name).replace(path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file (compressed if named so) that appears whole or not at all."""
    if path is None or str(path) == "-":
        yield sys.stdout
        sys.stdout.flush()
    elif path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
        with open(path, "w", encoding="utf-8") as device:
            yield device
    else:
        with replacing(path) as scratch, xopen(scratch, "wt", encoding="utf-8", newline="", threads=0) as stream:
            yield stream
