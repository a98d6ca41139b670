"""XML parsed within the limits, with no entity expanded."""

from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from graphwriter.data.limits import MAX_NESTING, too_deep
from graphwriter.errors import DataError


def parse_xml(data: bytes, name: str) -> Element:
    try:
        root: Element = ElementTree.fromstring(data)
    except DefusedXmlException:
        raise DataError(
            f"{name}: declares XML entities, which are not expanded. Write their values out, "
            "for example with `xmllint --noent --dropdtd`"
        ) from None
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise DataError(f"{name}: not valid XML: {error}") from None
    level = [root]
    for _ in range(MAX_NESTING):
        level = [child for element in level for child in element]
    if level:
        raise too_deep(name)
    return root
