"""RDF/XML made ready for pyoxigraph, which expands entities without a bound and does not notice a file cut short."""

import html
import re
from collections import Counter
from xml.parsers import expat

from graphwriter.data.limits import MAX_LABEL_CHARACTERS, MAX_NESTING, too_deep
from graphwriter.data.readers.base import InputFile
from graphwriter.errors import DataError

MAX_GROWTH = 20
_ANY_GROWTH_BELOW = 1_000_000
_REFERENCE = re.compile(r"&(?!#|(?:amp|lt|gt|quot|apos);)([^&;\s]+);")
_OTHER_SYNTAX = "is not supported. Save the ontology as RDF/XML or Turtle"


def checked_xml(source: InputFile) -> bytes:
    """The root element, after a declaration of its entities as plain text."""
    if re.match(r"(?:#.*\n\s*)*(?:Prefix|Ontology)\s*[(:]", source.head):
        raise DataError(f"{source.name}: OWL's functional or Manchester syntax {_OTHER_SYNTAX}")
    document = _Document(source.data(), source.name)
    declarations = "".join(f'<!ENTITY {name} "{html.escape(value)}">' for name, value in document.entities.items())
    return f"<!DOCTYPE rdf [{declarations}]>".encode() + document.root


class _Document:
    """XML that is well formed and within the limits. Each check comes before expat does the work that it bounds."""

    def __init__(self, data: bytes, name: str) -> None:
        self.entities: dict[str, str] = {}
        self.root = b""
        self._data, self._name, self._depth = data, name, 0
        self._parser = parser = expat.ParserCreate()
        parser.EntityDeclHandler = self._read_entity
        parser.StartElementHandler, parser.EndElementHandler = self._enter, self._leave
        try:
            parser.Parse(data, True)
        except DataError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise DataError(f"{name}: not valid XML: {error}") from None
        finally:
            del self._parser  # Its handlers refer back to this object, which would keep the data alive.

    def _read_entity(self, name: str, is_parameter: bool, value: str | None, *address: str | None) -> None:
        entity = f"{self._name}: the XML entity {name!r}"
        pieces = _REFERENCE.split(value or "")
        if value is None or is_parameter or "<" in value or not all(map(self.entities.__contains__, pieces[1::2])):
            raise DataError(f"{entity} is external, holds markup or uses a later entity, and is not expanded")
        pieces[::2], pieces[1::2] = map(html.unescape, pieces[::2]), map(self.entities.__getitem__, pieces[1::2])
        if sum(map(len, pieces)) > MAX_LABEL_CHARACTERS:
            raise DataError(f"{entity} is over the limit of {MAX_LABEL_CHARACTERS:,} characters")
        self.entities[name] = "".join(pieces)

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._depth:
            self._read_root(tag, attributes)
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise too_deep(self._name)

    def _leave(self, tag: str) -> None:
        self._depth -= 1

    def _read_root(self, tag: str, attributes: dict[str, str]) -> None:
        if tag.rpartition(":")[2] == "Ontology" and not any(key.endswith(":about") for key in attributes):
            raise DataError(f"{self._name}: OWL/XML {_OTHER_SYNTAX}")
        self.root = self._data[self._parser.CurrentByteIndex :]
        uses = Counter(_REFERENCE.findall(self.root.decode())) if self.entities else {}
        growth = sum(len(self.entities.get(entity, "")) * count for entity, count in uses.items())
        if growth > max(MAX_GROWTH * len(self._data), _ANY_GROWTH_BELOW):
            raise DataError(f"{self._name}: its XML entities expand past the limit of {MAX_GROWTH} times its size")
