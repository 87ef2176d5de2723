"""What parsing one file gives. It depends on the text and language alone, so it is cached."""

from typing import NamedTuple


class Definition(NamedTuple):
    name: str
    """Qualified by the definitions around it, with dots: `Flask.run`."""
    kind: str
    start: int
    end: int
    signature: str
    doc: str


class Facts(NamedTuple):
    definitions: tuple[Definition, ...] = ()
    """In order of their first line, so one that encloses another comes first."""
    references: tuple[tuple[str, int], ...] = ()
    """Names that the file uses, each with the line of its first use."""
    imports: tuple[str, ...] = ()
    """As written."""
