"""Where a predicate's wording comes from: the user, the model, the table, its label, or the last resort."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

from graphwriter.data.example import NEGATION, Example
from graphwriter.english import frames, labels, nouns, syntax, verbs
from graphwriter.english.wordlists import BITS, TRUTH_VALUES
from graphwriter.errors import DataError, ModelError
from graphwriter.verbalize.values import KINDS, Value, read_value
from graphwriter.verbalize.wording import Entry, Wording, parse_wording

# Where two files have a label, the earlier is tried first.
TABLE_FILES = ("columns", "common", "business", "wikidata", "dbpedia", "schema", "biolink")
# What precedes the label in an IRI, a path such as /people/person/spouse, or biolink:treats.
_NAMESPACE = re.compile(r"(?:<?\w+://|/)\S*[/#](?=[^\W\d])|[A-Za-z][\w-]*:(?=[^\W\d]\S*$)")
# What a negated wording keeps. It loses all that it implies, and every way to be joined.
_KEPT_IF_NEGATED = "value equals words opening ending if_subject if_object topic grouped drops quantifier".split()
_NEUTRAL_LAST_RESORT = "{s} — {label}: {o}"
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class Unsaid:
    """A phrase of None, with its predicate as the user typed it."""

    predicate: str


Index = Mapping[str, Sequence[Wording] | Unsaid]
"""Wordings by `label_key`, in the order in which they are tried."""


@lru_cache(maxsize=1 << 14)
def label_key(predicate: str) -> str:
    return (
        " ".join(labels.predicate_words(predicate))
        .lower()
        .replace(", or ", " or ")
        .replace("(s)", "")
        .replace("( ", "(")
        .replace(" )", ")")
    )


def bare_label(predicate: str) -> str:
    namespace = _NAMESPACE.match(predicate)
    return predicate[namespace.end() :].removesuffix(">") if namespace else predicate


@lru_cache(maxsize=1 << 14)
def _dating(predicate: str) -> tuple[bool, bool]:
    """Whether the label asks for a date, and whether it may."""
    words = label_key(predicate).split(" ")
    return frames.names_time(words), frames.is_dated(words)


def value_of(predicate: str, text: str) -> Value:
    is_time, is_dated = _dating(predicate)
    return read_value(text, is_time=is_time, is_dated=is_dated)


def index_learned(entries: Iterable[Entry], *, is_english: bool) -> Index:
    """A model's wordings, which its owner may have edited."""
    index: dict[str, list[Wording]] = {}
    for number, entry in enumerate(entries, 1):
        try:
            wording = parse_wording(entry, "learned", is_english=is_english)
            for label in [entry["for"]] if isinstance(entry["for"], str) else entry["for"]:
                index.setdefault(label_key(label), []).append(wording)
        except (AttributeError, KeyError, ValueError) as error:
            raise ModelError(f"entry {number} of the model's wordings.jsonl is damaged: {error}") from None
    return index


@cache
def table_entries() -> dict[str, list[Entry]]:
    files = [Path(__file__).with_name("table") / f"{name}.jsonl" for name in TABLE_FILES]
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    index: dict[str, list[Entry]] = {}
    for entry in json.loads(f"[{','.join(lines)}]"):
        for label in entry["for"]:
            index.setdefault(label, []).append(entry)
    return index


@lru_cache(maxsize=1 << 14)
def _from_table(predicate: str) -> tuple[Wording, ...]:
    """The label's entries, then those of labels that say the same: `hasCapital` says `capital`."""
    key, table = label_key(bare_label(predicate)), table_entries()

    def entries(label: str) -> list[Wording]:
        noun = json.dumps(nouns.singular(label))[1:-1]
        return [_parsed(json.dumps(entry).replace("{label}", noun), "table") for entry in table.get(label, ())]

    full = " ".join(frames.spelt_out(key.split(" ")))
    found = entries(key) + entries(full) * (full != key)
    for other, is_noun in frames.equivalent_labels(key):
        wordings = entries(other)
        # "is reported to" is not "reported to", and the value of "candidates" may hold several.
        wordings = [each for each in wordings if not (key.endswith(f"{other}s") and each.say[0].kind == "noun")]
        found += [each for each in wordings if is_noun or frames.is_state(each.say[0].before)]
    return tuple(found)


@lru_cache(maxsize=1 << 14)
def _parsed(entry: str, source: str, is_english: bool = True) -> Wording:
    """One object for each entry, so that the facts of synonyms gather under it."""
    return parse_wording(json.loads(entry), source, is_english=is_english)


@lru_cache(maxsize=1 << 14)
def _from_label(predicate: str, kind: str, flag: str) -> Wording | None:
    """`flag` is the value, if it could be a flag."""
    words = frames.label_words(bare_label(predicate))
    if flag and (clause := frames.flag_frame(words, is_spelt_out=flag in TRUTH_VALUES)):
        said = clause if (TRUTH_VALUES | BITS)[flag] else verbs.negated(clause)
        return _parsed(json.dumps({"say": [f"{{s}} {said}"], "equals": [flag]}), "label")
    if kind == "name" and (restriction := frames.restriction_frame(words)):
        return _parsed(json.dumps({"say": restriction[0], "quantifier": restriction[1], "object": "term"}), "label")
    say = frames.frames(words, kind)
    entry: dict[str, object] = {"say": say, "value": kind, "single": True}
    if kind in ("count", "amount") and not frames.names_amount(words):
        entry["grouped"] = False
    if frames.names_code(words):
        entry["topic"] = "record"
    return _parsed(json.dumps(entry), "label") if say else None


@lru_cache(maxsize=1 << 14)
def _negated(wording: Wording) -> Wording | None:
    """None where "not" would not give the opposite, as in "may not treat"."""
    first = wording.say[0]
    if first.kind == "noun":
        say = syntax.denial(first.before, is_single=wording.single)
    elif first.kind == "verb" and verbs.can_be_negated(first.before):
        say = first._replace(before=verbs.negated(first.before)).text
    else:
        return None
    entry = {name: value for name, value in wording.entry.items() if name in _KEPT_IF_NEGATED}
    entry |= {"say": say, "negative": not wording.negative} | ({"object": "term"} if wording.object == "term" else {})
    return _parsed(json.dumps(entry), wording.source)


def as_column(predicate: str, wording: Wording) -> Wording:
    """The label as a plain noun, where it is one, for a subject that only numbers or dates a row."""
    noun = frames.column_noun(plain_label(predicate))
    is_free = wording.source in ("table", "label") and not (wording.negative or wording.is_type)
    entry = {"say": f"the {noun}", "value": "any", "single": True, "topic": wording.topic}
    return _parsed(json.dumps(entry), "label") if noun and is_free else wording


def plain_label(predicate: str) -> str:
    return " ".join(frames.label_words(bare_label(predicate)))


def _last_resort(predicate: str, *, is_english: bool, is_null: bool) -> Wording:
    label = plain_label(predicate) if is_english else bare_label(predicate)
    template = syntax.LAST_RESORT if is_english else _NEUTRAL_LAST_RESORT
    template = template.replace("{o}", '"{o}"') if is_null else template
    say = template.replace("{label}", label.replace("{", "(").replace("}", ")"))
    return _parsed(json.dumps({"say": [say], "value": "any", "topic": "record"}), "last resort", is_english)


def _beside_defaults(phrase: Wording, defaults: list[Wording]) -> Wording:
    """An unedited copy of a default is that default. Another phrase groups digits where the default would."""
    if same := next((each for each in defaults if each.as_phrase == phrase.entry), None):
        return same
    is_amount = next(each for each in defaults if not each.needs_class).grouped
    return _grouped(phrase) if is_amount and "grouped" not in phrase.entry else phrase


@lru_cache(maxsize=1 << 10)
def _grouped(wording: Wording) -> Wording:
    return replace(wording, grouped=True)


@lru_cache(maxsize=1 << 14)
def _are_alike(one: str, other: str) -> bool:
    """Whether two labels differ by one typo at most, beside spaces and namespaces. Another number is no typo."""
    from rapidfuzz.distance import OSA

    one, other = (label_key(bare_label(each)).replace(" ", "") for each in (one, other))
    return OSA.distance(one, other) <= 1 and _DIGITS.findall(one) == _DIGITS.findall(other)


def _own_entry(index: Index, predicate: str) -> Sequence[Wording] | Unsaid | None:
    return index.get(label_key(predicate), index.get(label_key(bare_label(predicate)))) if index else None


class Sources:
    """The five sources of wordings, for one call's options."""

    def __init__(self, phrases: Index, learned: Index, *, is_english: bool, builtin: bool) -> None:
        self._own, self.is_english, self._builtin = (phrases, learned), is_english, builtin and is_english
        self._unsaid = [each for each in phrases.values() if isinstance(each, Unsaid)]

    def unsaid(self, example: Example) -> set[str]:
        """Its predicates that are left unsaid. Raises a DataError if a misspelt key may let another be stated."""
        if not self._unsaid:
            return set()
        entries = {
            predicate: [_own_entry(self._own[0], each) for each in (predicate, predicate.removeprefix(NEGATION))]
            for predicate in dict.fromkeys(triple.predicate for triple in example.triples)
        }
        used = {each for own in entries.values() for each in own if isinstance(each, Unsaid)}
        unlisted = [predicate for predicate, own in entries.items() if own == [None, None]]
        for key, label in product([each.predicate for each in self._unsaid if each not in used], unlisted):
            if _are_alike(key, label) or _are_alike(key, label.removeprefix(NEGATION)):
                raise DataError(
                    f'{example.origin}: the phrases leave "{key}" unsaid, but this graph has "{label}" instead. '
                    f'To leave that unsaid, set "{label}" to None (null in a file). To state it, set it to []'
                )
        return {predicate for predicate, own in entries.items() if any(isinstance(each, Unsaid) for each in own)}

    @staticmethod
    def _look_up(index: Index, predicate: str) -> Sequence[Wording]:
        entry = _own_entry(index, predicate)
        return () if entry is None or isinstance(entry, Unsaid) else entry

    def from_table(self, predicate: str) -> tuple[Wording, ...]:
        return _from_table(predicate) if self._builtin else ()

    def in_order(self, predicate: str, wordings: set[Wording]) -> list[Wording]:
        """Some of a predicate's wordings, in an order in which each is the first to fit the values that get it."""
        own = [each for index in self._own for each in self._look_up(index, predicate)]
        own = [form for each in own for form in (_grouped(each), each)]
        listed = [each for each in dict.fromkeys([*own, *_from_table(predicate)]) if each in wordings]
        made = wordings.difference(listed)
        return listed + sorted(made, key=lambda w: (w.source, not w.equals, KINDS.index(w.value), w.say))

    def candidates(self, predicate: str, value: Value) -> list[Wording]:
        """The wordings that fit the value, in order, up to the first that needs no class of entity."""
        found = []
        for wording in self._fitting(predicate, value) if value.kinds else ():
            found.append(wording)
            if not wording.needs_class:
                return found
        return [*found, _last_resort(predicate, is_english=self.is_english, is_null=not value.kinds)]

    def _fitting(self, predicate: str, value: Value) -> Iterator[Wording]:
        for phrase in self._look_up(self._own[0], predicate):
            if phrase.fits(value):
                last = _last_resort(predicate, is_english=self.is_english, is_null=False)
                yield _beside_defaults(phrase, [*self._defaults(predicate, value), last])
        yield from self._defaults(predicate, value)

    def _defaults(self, predicate: str, value: Value) -> Iterator[Wording]:
        for wording in (*self._look_up(self._own[1], predicate), *self.from_table(predicate)):
            if wording.fits(value):
                yield wording
        if not self.is_english:
            return
        if predicate.startswith(NEGATION):
            if not (rest := predicate.removeprefix(NEGATION)).startswith(NEGATION):
                yield from filter(None, map(_negated, self._fitting(rest, value)))
            return
        text = value.text.lower()
        flag = text if "flag" in value.kinds or (text in BITS and value.typed is None) else ""
        # "NO" may be Norway's code and "Yes" a band, but "true" and "no" are answers.
        is_name = "flag" in value.kinds and value.text in ("NO", "Yes")
        is_planned = value.is_future and _dating(predicate)[0]
        label = _from_label(predicate, "any" if is_name or is_planned else value.kinds[0], flag)
        if label and label.fits(value):
            yield label
