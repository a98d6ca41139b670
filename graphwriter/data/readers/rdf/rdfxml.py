"""RDF/XML made ready for pyoxigraph, which reads only UTF-8, expands entities without a bound, and misses a cut end."""

import html
import re
from collections import Counter
from xml.parsers import expat

from graphwriter.data.limits import MAX_LABEL_CHARACTERS
from graphwriter.data.readers.base import InputFile
from graphwriter.data.readers.rdf.terms import OWL
from graphwriter.errors import DataError

MAX_GROWTH = 20
_ANY_GROWTH_BELOW = 1_000_000
_REFERENCE = re.compile(r"&([^&;\s]+);")
_OTHER_SYNTAX = "is not supported. Save the ontology as RDF/XML or Turtle"


def checked_xml(source: InputFile) -> bytes:
    """The root element in UTF-8, after a declaration of its entities as plain text."""
    if re.match(r"(?:#.*\n\s*)*(?:Prefix|Ontology)\s*[(:]", source.head):
        raise DataError(f"{source.name}: OWL's functional or Manchester syntax {_OTHER_SYNTAX}")
    data = source.data()
    parser = expat.ParserCreate(namespace_separator=" ")
    entities: dict[str, str] = {}
    declared, root = "", ""

    def read_declaration(version: str, encoding: str | None, standalone: int) -> None:
        nonlocal declared
        declared = encoding or ""

    def read_entity(name: str, is_parameter: bool, value: str | None, *address: str | None) -> None:
        if value is None or is_parameter or "<" in value:
            raise DataError(f"{source.name}: the XML entity {name!r} is external or holds markup, and is not expanded")
        pieces = _REFERENCE.split(value)
        pieces[1::2] = [entities.get(other, html.unescape(f"&{other};")) for other in pieces[1::2]]
        if sum(map(len, pieces)) > MAX_LABEL_CHARACTERS:
            raise DataError(
                f"{source.name}: the XML entity {name!r} is over the limit of {MAX_LABEL_CHARACTERS:,} characters"
            )
        entities[name] = "".join(pieces)

    def read_root(name: str, attributes: dict[str, str]) -> None:
        nonlocal root
        parser.StartElementHandler = None
        if name == f"{OWL} Ontology" and not any(key.endswith(" about") for key in attributes):
            raise DataError(f"{source.name}: OWL/XML {_OTHER_SYNTAX}")
        encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(data[:2], declared or "utf-8")
        root = data[parser.CurrentByteIndex :].decode(encoding)
        uses = Counter(_REFERENCE.findall(root)) if entities else {}
        growth = sum(len(entities.get(entity, "")) * count for entity, count in uses.items())
        if growth > max(MAX_GROWTH * len(data), _ANY_GROWTH_BELOW):
            raise DataError(f"{source.name}: its XML entities expand past the limit of {MAX_GROWTH} times its size")

    parser.XmlDeclHandler, parser.EntityDeclHandler, parser.StartElementHandler = (
        read_declaration,
        read_entity,
        read_root,
    )
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        if isinstance(error, DataError):
            raise
        raise DataError(f"{source.name}: not valid XML: {error}") from None
    declarations = "".join(f'<!ENTITY {name} "{html.escape(value)}">' for name, value in entities.items())
    return f"<!DOCTYPE rdf [{declarations}]>{root}".encode()
