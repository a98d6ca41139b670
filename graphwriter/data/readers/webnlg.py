"""WebNLG's XML, from the 2017 challenge and from release 3.0."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from graphwriter.data.example import Example
from graphwriter.data.readers.base import InputFile, file_format
from graphwriter.data.readers.xml_document import parse_xml
from graphwriter.data.validation import make_example
from graphwriter.errors import DataError

_UNSEEN_2017 = {"Artist", "Athlete", "CelestialBody", "MeanOfTransportation", "Politician"}
_TEST_2017_FILE = "testdata_with_lex.xml"
_TEST_2017_SIZES = (1862, 891)  # All entries, and those of unseen categories.

_QUOTED_LITERAL = re.compile(r'"([^"]+)"\s*(\(.*\))?(?:@[\w-]+|\^\^\S+)?')
_ADDRESS = re.compile(r"<?(https?://[^\s>]+)>?")


def printed_name(name: str) -> str:
    """`Alan_Bean` is Alan Bean, and `"52.0"(minutes)` is 52.0 (minutes)."""
    name = name.strip()
    if literal := _QUOTED_LITERAL.fullmatch(name):
        name = " ".join(filter(None, literal.groups()))
    if address := _ADDRESS.fullmatch(name):
        return address[1]
    return name.replace("_", " ").strip()


@file_format("webnlg", ".xml", signature=r"(?s)<.*<(?:benchmark|entries|entry)[\s>]", priority=-1)
def read_webnlg(source: InputFile) -> Iterator[Example]:
    root = parse_xml(source.data(), source.name)
    entries = root.findall(".//{*}entry") or ([root] if root.tag == "entry" else [])
    if not entries:
        raise DataError(f"{source.name}: no WebNLG <entry> elements")
    language = _text_language(entries, source)
    is_2017_test = language == "en" and _is_2017_test(entries, source)
    for number, entry in enumerate(entries, 1):
        origin = f"{source.name}, entry {number}"
        category = entry.get("category")
        part = "unseen" if category in _UNSEEN_2017 else "seen"
        yield make_example(
            origin,
            _triples(entry, language, origin),
            references=[_text(lex) for lex in entry.iterfind("{*}lex") if _language(lex) == language],
            id=entry.get("eid"),
            category=category,
            part=part if is_2017_test else None,
            benchmark="webnlg2017" if is_2017_test else "webnlg2020",
        )


def _is_2017_test(entries: list[Element], source: InputFile) -> bool:
    sizes = len(entries), sum(entry.get("category") in _UNSEEN_2017 for entry in entries)
    return sizes == _TEST_2017_SIZES or (source.path is not None and source.path.name == _TEST_2017_FILE)


def _language(lex: Element) -> str:
    return (lex.get("lang") or "en").lower()


def _text_language(entries: list[Element], source: InputFile) -> str:
    present = sorted({_language(lex) for entry in entries for lex in entry.iterfind("{*}lex")})
    if chosen := source.options.language:
        if present and chosen not in present:
            raise DataError(f"{source.name}: no texts in {chosen!r}, only in {', '.join(present)}")
        return chosen
    # A translated file also holds the English texts that it was translated from.
    language = next((language for language in present if language != "en"), "en")
    if len(present) > 1:
        message = f"texts are in {' and '.join(present)}; reading {language}. Choose with --language"
        source.options.notice(source.name, message)
    return language


def _text(element: Element) -> str:
    # The enriched releases put the sentence in a child, beside its annotations.
    sentence = element.find("{*}text")
    return "".join((element if sentence is None else sentence).itertext())


def _parts(element: Element, origin: str) -> list[str]:
    text = _text(element)
    parts = re.split(r"\s\|\s" if text.count("|") > 2 else r"\|", text)
    if len(parts) != 3:
        raise DataError(f"{origin}: expected 'subject | predicate | object', not {text.strip()[:80]!r}")
    return [printed_name(parts[0]), parts[1].strip(), printed_name(parts[2])]


def _triples(entry: Element, language: str, origin: str) -> list[tuple[str, str, str]]:
    elements = entry.findall("{*}modifiedtripleset/{*}mtriple")
    if not elements:
        raise DataError(f"{origin}: no <mtriple> in a <modifiedtripleset>")
    # Translated entries keep English triples, and link each name to the one that their texts use.
    links = (_text(link).split(" | ") for link in entry.iterfind(f".//*[@direction='en2{language}']"))
    names = {printed_name(link[0]): printed_name(link[2]) for link in links if link[1:-1] == ["sameAs"]}
    triples = (_parts(element, origin) for element in elements)
    return [(names.get(s) or s, predicate, names.get(o) or o) for s, predicate, o in triples]
