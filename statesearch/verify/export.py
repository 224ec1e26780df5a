"""Writes the graph of a space to a file."""

from __future__ import annotations

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from statesearch.core.files import ProtectedFiles, write_file
from statesearch.errors import OptionError
from statesearch.verify.oracle import write_graphml, write_node_link

Writer = Callable[[Any, IO[bytes]], None]
WRITERS: dict[str, Writer] = {
    ".graphml": write_graphml,
    ".xml": write_graphml,
    ".json": write_node_link,
}


def writer_for(path: Path) -> Writer:
    """The format that a file's name asks for."""
    if path.suffix.lower() not in WRITERS:
        raise OptionError(f"cannot tell the format of {path}; end its name in .graphml or .json")
    return WRITERS[path.suffix.lower()]


def write_graph(graph: Any, path: Path, protected: ProtectedFiles | None = None) -> None:
    """Write the graph in the format that the file's name asks for."""
    content = BytesIO()
    writer_for(path)(graph, content)
    try:
        write_file(path, content.getvalue(), protected)
    except OSError as error:
        raise OptionError(f"cannot write {path}: {error.strerror}") from error
