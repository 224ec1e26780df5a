"""An input, as a plugin's `parse` receives it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from copy import copy
from functools import cached_property
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from statesearch.errors import InputError, suggest
from statesearch.inputs.decoding import decode, unify_line_ends
from statesearch.inputs.tokens import Tokens

MAX_BYTES = 256_000_000
MAX_DEPTH = 32
_CHUNK = 1 << 20


class _Options(Mapping[str, Any]):
    """The `--set` options. It notes which keys were asked for, so that a misspelt one shows."""

    def __init__(self, given: Mapping[str, Any], defaults: Mapping[str, Any] | None = None) -> None:
        self._values = {**(defaults or {}), **given}
        self.defaulted = set(self._values) - set(given)
        self.asked: set[str] = set()

    def __getitem__(self, key: str) -> Any:
        self.asked.add(key)
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)


class Source:
    """An input: its content, where it came from, the `--set` options and the limits on reading.

    text: the content. Bytes are decoded when the text is first asked for.
    name: what errors call it.
    folder: where `sibling` looks.
    options: the `--set` keys, with their texts.
    max_bytes, max_depth: the largest file, and the deepest nesting of brackets, to accept.
    encoding: that of the bytes, and of siblings. By default it is detected.

    >>> source = Source("3\\r\\nx\\r\\n", name="in.txt")
    >>> print(source.error(f"{source.text.split()[1]} is not a number", line=2))
    in.txt:2: x is not a number
    """

    def __init__(
        self,
        text: str | bytes,
        name: str = "<input>",
        folder: str | Path = ".",
        options: Mapping[str, Any] | None = None,
        *,
        max_bytes: int = MAX_BYTES,
        max_depth: int = MAX_DEPTH,
        encoding: str | None = None,
    ) -> None:
        self._content = text
        # A source that a plugin cuts from another shares its record of what was looked up.
        self._options = options if isinstance(options, _Options) else _Options(options or {})
        self.name = name
        self.folder = Path(folder)
        self.max_bytes = max_bytes
        self.max_depth = max_depth
        self.encoding = encoding
        self.siblings_read: list[Path] = []

    @cached_property
    def content(self) -> str | bytes:
        """The text or the bytes that were given; those of a `.gz` file are unpacked."""
        if isinstance(self._content, str) or not self.name.lower().endswith(".gz"):
            return self._content
        import gzip
        import zlib

        try:
            return _drain(gzip.open(BytesIO(self._content)), self.max_bytes)
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise self.error(f"cannot be unpacked: {error}") from None

    @property
    def data(self) -> bytes:
        """The bytes of `content`; for a text that was given as such, its UTF-8."""
        content = self.content
        return content.encode(errors="surrogatepass") if isinstance(content, str) else content

    @cached_property
    def text(self) -> str:
        """The text, with `\\n` line ends. Raises InputError for a binary or an empty file."""
        if isinstance(self.content, str):
            return unify_line_ends(self.content)
        try:
            text = unify_line_ends(decode(self.content, self.encoding))
        except (ValueError, LookupError) as error:
            raise self.error(str(error)) from None
        if not text or text.isspace():
            raise self.error("the input is empty", 1)
        return text

    @property
    def options(self) -> Mapping[str, Any]:
        """The `--set` options: converted values if the plugin declares them, else texts."""
        return self._options

    def with_text(self, text: str) -> Source:
        """The same input, with its name, options and limits, but another text."""
        other = copy(self)
        vars(other).update(_content=text, content=text, text=text)
        return other

    def tokens(self) -> Tokens:
        """A reader of numbers, words and lines, from the start of the text."""
        return Tokens(self.text, self.name)

    def error(self, cause: str, line: int | None = None, column: int | None = None) -> InputError:
        """An error to raise, at a line and column that count from 1."""
        return InputError(cause, self.name, line, column)

    def refuse_unread_options(self) -> None:
        """Raise an InputError for a `--set` key that the plugin never looked up."""
        known = sorted(self._options.asked)
        for key in self._options:
            if key not in known:
                advice = suggest(key, known) if known else "this plugin takes none for this input"
                raise self.error(f"unknown --set key {key!r}; {advice}")

    def sibling(self, name: str | Path) -> Source:
        """Another file, such as a map, found from this one's folder and read in the same way."""
        self.siblings_read.append(self.folder / name)
        other = read_source(
            self.folder / name,
            self._options,
            max_bytes=self.max_bytes,
            max_depth=self.max_depth,
            encoding=self.encoding,
        )
        other.siblings_read = self.siblings_read
        return other

    def __repr__(self) -> str:
        return f"<Source {self.name}, {len(self.data)} bytes>"


def with_declared_options(
    source: Source, given: Mapping[str, Any], defaults: Mapping[str, Any]
) -> Source:
    """The same input with converted options, which the plugin need not look up."""
    converted = copy(source)
    converted._options = _Options(given, defaults)
    converted._options.asked.update(converted._options)
    return converted


def is_defaulted(source: Source, key: str) -> bool:
    """Whether an option has its declared default, because the user has not set it."""
    return key in source._options.defaulted


def read_source(
    path: str | Path,
    options: Mapping[str, str] | None = None,
    *,
    max_bytes: int = MAX_BYTES,
    max_depth: int = MAX_DEPTH,
    encoding: str | None = None,
) -> Source:
    """Read a file, or standard input for "-"."""
    name = "<stdin>" if path == "-" else str(path)
    try:
        data = _standard_input(max_bytes) if path == "-" else _file(path, max_bytes)
    except FileNotFoundError:
        raise InputError("there is no such file", name) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", name) from None
    except ValueError as error:
        raise InputError(str(error), name) from None
    return Source(
        data,
        name,
        Path(path).parent,
        options,
        max_bytes=max_bytes,
        max_depth=max_depth,
        encoding=encoding,
    )


def _file(path: str | Path, max_bytes: int) -> bytes:
    if os.path.isdir(path):
        raise ValueError("this is a folder, not a file")
    with open(path, "rb") as stream:
        _check_size(os.fstat(stream.fileno()).st_size, max_bytes)
        return _drain(stream, max_bytes)


def _standard_input(max_bytes: int) -> bytes:
    if sys.stdin is None:
        raise ValueError("standard input is closed")
    if not hasattr(sys.stdin, "buffer"):  # as in a notebook
        data = sys.stdin.read(max_bytes + 1).encode()
        _check_size(len(data), max_bytes)
        return data
    return _drain(sys.stdin.buffer, max_bytes)


def _drain(stream: BinaryIO | BufferedIOBase, max_bytes: int) -> bytes:
    """Read in chunks: a pipe has no size to ask for, and may have no end."""
    chunks, size = [], 0
    while True:
        chunks.append(stream.read(_CHUNK))
        size += len(chunks[-1])
        _check_size(size, max_bytes)
        if len(chunks[-1]) < _CHUNK:  # one more read would wait for a second Ctrl-D
            return b"".join(chunks)


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise ValueError(
            f"the input is larger than the limit of {max_bytes:,} bytes; raise it with --max-input"
        )
