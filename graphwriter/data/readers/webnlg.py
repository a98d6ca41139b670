"""WebNLG's XML, from the 2017 challenge and from release 3.0, and its rows as GEM and Hugging Face hold them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from graphwriter.data.example import Example
from graphwriter.data.readers.base import InputFile, ReadOptions, file_format
from graphwriter.data.readers.xml_document import parse_xml
from graphwriter.data.validation import as_text, is_scalar, make_example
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
    language = _text_language(
        {_language(lex) for e in entries for lex in e.iterfind("{*}lex")}, source.name, source.options
    )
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


def _text_language(languages: set[str], origin: str, options: ReadOptions) -> str:
    present = sorted(languages)
    if chosen := (options.language or "").lower():
        if present and chosen not in present:
            raise DataError(f"{origin}: no texts in {chosen!r}, only in {', '.join(present)}")
        return chosen
    # A translated file also holds the English texts that it was translated from.
    language = next((language for language in present if language != "en"), "en")
    if len(present) > 1:
        message = f"texts are in {' and '.join(present)}; reading {language}. Choose with --language"
        options.notice(origin, message)
    return language


def _text(element: Element) -> str:
    # The enriched releases put the sentence in a child, beside its annotations.
    sentence = element.find("{*}text")
    return "".join((element if sentence is None else sentence).itertext())


def _parts(text: str, origin: str) -> list[str]:
    parts = re.split(r"\s\|\s" if text.count("|") > 2 else r"\|", text)
    if len(parts) != 3:
        raise DataError(f"{origin}: expected 'subject | predicate | object', not {text.strip()[:80]!r}")
    return [printed_name(parts[0]), parts[1].strip(), printed_name(parts[2])]


def _triples(entry: Element, language: str, origin: str) -> list[tuple[str, str, str]]:
    elements = entry.findall("{*}modifiedtripleset/{*}mtriple")
    if not elements:
        raise DataError(f"{origin}: no <mtriple> in a <modifiedtripleset>")
    links = entry.iterfind(f".//*[@direction='en2{language}']")
    return _named(map(_text, elements), map(_text, links), origin)


def _named(triples: Iterable[str], links: Iterable[str], origin: str) -> list[tuple[str, str, str]]:
    # Translated entries keep English triples, and link each name to the one that their texts use.
    pairs = (link.split(" | ") for link in links)
    names = {printed_name(link[0]): printed_name(link[2]) for link in pairs if link[1:-1] == ["sameAs"]}
    parts = (_parts(triple, origin) for triple in triples)
    return [(names.get(s) or s, predicate, names.get(o) or o) for s, predicate, o in parts]


def is_webnlg_row(record: object) -> bool:
    if not isinstance(record, Mapping) or "triples" in record:
        return False
    return "modified_triple_sets" in record or not is_scalar(record.get("input"))


def webnlg_row(row: Mapping[str, Any], origin: str, options: ReadOptions) -> Example:
    """From GEM's `input` and `target`, or Hugging Face's `modified_triple_sets` and `lex`."""

    def texts(value: Any, key: str) -> list[str]:
        """The strings under a key of an object, or of each of a list of objects, however they are nested."""
        if is_scalar(value):
            return [as_text(value, key, origin)]
        return (
            texts(value.get(key), key)
            if isinstance(value, Mapping)
            else [t for each in value for t in texts(each, key)]
        )

    references = texts(row, "target") + texts(row, "references") + texts(row.get("lex"), "text")
    links = []
    if any(languages := texts(row.get("lex", []), "lang")):
        language = _text_language({each.lower() or "en" for each in languages}, origin, options)
        pairs = zip(texts(row["lex"], "text"), languages, strict=False)
        references = [text for text, own in pairs if (own.lower() or "en") == language]
        links = texts(row, "dbpedia_links") + texts(row, "links") if language != "en" else []
    return make_example(
        origin,
        _named(texts(row["input"] if "input" in row else row["modified_triple_sets"], "mtriple_set"), links, origin),
        references=dict.fromkeys(references),
        id=row.get("gem_id", row.get("eid")),
        category=row.get("category"),
        benchmark="webnlg2020",
    )
