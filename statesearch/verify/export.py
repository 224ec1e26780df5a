"""Writes the graph of a space to a file."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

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


def write_graph(graph: Any, path: Path) -> None:
    """Replace the file only once the new one is whole."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            writer_for(path)(graph, file)
        draft.replace(target)
    except OSError as error:
        raise OptionError(f"cannot write {path}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)
