"""A wording: how a predicate may be said, when, and how it may be joined. docs/wordings.md describes each field."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

from graphwriter.english import amounts, frames, verbs
from graphwriter.english.nouns import CLASSES
from graphwriter.english.wordlists import TRUTH_VALUES
from graphwriter.errors import unknown_name
from graphwriter.verbalize.values import KINDS, Value

# In the order in which a text takes them.
TOPICS = (
    *("identity", "creator", "birth", "origin", "place", "class", "name", "education", "career", "content"),
    *("measure", "people", "relation", "other", "honour", "life", "family", "death", "legacy", "record"),
)
SLOT = re.compile(r"\{(s|o|a:o|when:o)\}")
_OBJECT_SLOT = re.compile(r"\{(o|a:o|when:o)\}")

Entry = Mapping[str, Any]
"""A wording as a file holds it."""


class Template(NamedTuple):
    """The words before and after the value's slot, which is "o", "a:o", "when:o" or, for a flag, "".

    Attributes:
        kind: A `verb` phrase follows its subject. A `noun` is held in `before`. A `clause` has its own {s}.
    """

    kind: Literal["verb", "noun", "clause"]
    before: str
    slot: str = ""
    after: str = ""

    @property
    def text(self) -> str:
        """As an entry would have it."""
        if self.kind == "noun":
            return f"the {self.before}"
        return "{s} " * (self.kind == "verb") + self.before + (f"{{{self.slot}}}" if self.slot else "") + self.after

    @property
    def is_past(self) -> bool:
        if self.kind == "clause":
            return any(map(verbs.is_past, f"{self.before} {self.after}".split()))
        return self.kind == "verb" and verbs.is_past(self.before)

    @property
    def opening(self) -> tuple[str, ...]:
        """Its verb or its first words, which a text avoids repeating."""
        action = verbs.action(self.before) if self.kind == "verb" else None
        return (action,) if action else tuple(self.before.split()[:2])

    @property
    def takes_list(self) -> bool:
        """A list in "{o} is spoken in {s}" would need another verb."""
        return self.kind != "clause" or "{s}" in self.before


@dataclass(frozen=True, eq=False, kw_only=True)
class Wording:
    """source: "phrases", "learned", "table", "label" or "last resort"."""

    source: str
    entry: Entry
    say: tuple[Template, ...]
    many: tuple[Template, ...]
    after: Mapping[str, Template]
    value: str = "name"
    equals: Collection[str] = ()
    opening: Collection[str] = ()
    ending: Collection[str] = ()
    if_subject: Collection[str] = ()
    if_object: Collection[str] = ()
    subject: str | None = None
    object: str | None = None
    ends: bool = False
    states: str | None = None
    topic: str = "other"
    position: float | None = None
    time: str = "current"
    event: str | None = None
    follows: Collection[str] = ()
    single: bool = False
    negative: bool = False
    joint: bool = False
    grouped: bool = False
    quoted: bool = False
    drops: str = ""
    quantifier: str = ""
    hint: str | None = None
    roles: Collection[str] = ()
    modifier: str = ""
    words: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def order(self) -> float:
        """Where in a text it belongs, from 0 to 1."""
        return TOPICS.index(self.topic) / len(TOPICS) if self.position is None else self.position

    @cached_property
    def is_type(self) -> bool:
        """Whether it says what its subject is."""
        return self.say[0].slot == "a:o" and self.topic == "identity" and not self.negative

    @cached_property
    def is_tie_to_country(self) -> bool:
        """Whether it says that its subject belongs to a country, and so holds only while that country lasts."""
        is_tie = self.object == "country" or self.event == "region"
        return is_tie and self.topic in ("origin", "place") and self.event != "origin"

    @property
    def as_phrase(self) -> Entry:
        """The kind of value is written out, since a phrase has another default for it than the table has."""
        return {name: field for name, field in self.entry.items() if name != "for"} | {"value": self.value}

    @cached_property
    def needs_class(self) -> bool:
        return bool(self.if_subject or self.if_object)

    def fits(self, value: Value) -> bool:
        if self.equals:
            return value.text.lower() in self.equals and not value.unit
        if self.opening and not value.text.startswith(tuple(self.opening)):
            return False
        if self.ending and not value.text.endswith(tuple(self.ending)):
            return False
        is_planned = value.tense == "present" or (value.is_future and self.value in ("day", "year", "date"))
        if is_planned and any(each.is_past for each in self.say):
            return False
        if value.unit:
            # A wording's own unit must be the value's.
            others = [each for each in self.say if not amounts.opens_with_unit(each.after, value.unit)]
            if any(amounts.has_unit(each.before, each.after) for each in others):
                return False
            if self.value == "count" and self.say[0] not in others:
                return True
        return self.value in value.kinds

    def suits(self, subject: frozenset[str], value: frozenset[str]) -> bool:
        """Whether entities of these classes meet its conditions."""
        if self.if_subject and subject.isdisjoint(self.if_subject):
            return False
        return not (self.if_object and value.isdisjoint(self.if_object))

    def templates(self, value: Value, *, several: bool) -> tuple[Template, ...]:
        if self.value == "flag" and not self.equals and not TRUTH_VALUES[value.text.lower()]:
            return tuple(each._replace(before=verbs.negated(each.before)) for each in self.say)
        return self._for_lists if several else self.say

    @cached_property
    def _for_lists(self) -> tuple[Template, ...]:
        return self.many or tuple(each for each in self.say if each.takes_list) or self.say


_CHOICES: dict[str, Collection[str]] = {
    "value": KINDS,
    "time": ("current", "permanent", "ever"),
    "topic": TOPICS,
    "states": ("person", "male", "female", "name", "given name", "family name"),
    **dict.fromkeys(("object", "if_subject"), (*CLASSES, "term")),
    **dict.fromkeys(("subject", "if_object", "hint"), CLASSES),
}
_LISTS = ("for", "say", "many", "equals", "opening", "ending", "if_subject", "if_object", "roles", "follows")
_TYPES: dict[str, Any] = {
    **dict.fromkeys((*_CHOICES, "event", "drops", "quantifier", "modifier", *_LISTS), str),
    **dict.fromkeys(("ends", "single", "negative", "joint", "grouped", "quoted"), bool),
    "position": int | float,
    "after": dict,
    "words": dict,
}


def parse_wording(entry: Entry, source: str, *, is_english: bool = True) -> Wording:
    """Raises a ValueError that says what is wrong with the entry."""
    fields = {name: _checked(name, value) for name, value in entry.items()}
    fields.pop("for", None)
    say, many = (tuple(parse_template(text, is_english) for text in fields.pop(name, ())) for name in ("say", "many"))
    if not say:
        raise ValueError("a wording needs `say`")
    is_flag = fields.get("value") == "flag" and "equals" not in fields
    for template in (*say, *many):
        if is_flag and (template.kind != "verb" or template.slot):
            raise ValueError('a flag\'s wording is English, starts with {s} and has no {o}, as in "{s} is open"')
        if template.kind != "noun" and not (template.slot or is_flag or "equals" in fields):
            raise ValueError("the wording lacks {o}, so its value would go unsaid")
    after = {event: _around_value("verb", str(text)) for event, text in fields.pop("after", {}).items()}
    if not all(phrase.slot for phrase in after.values()):
        raise ValueError("each phrase of `after` needs {o}")
    fields["words"] = {value.lower(): str(word) for value, word in fields.get("words", {}).items()}
    fields["equals"] = [value.lower() for value in fields.get("equals", fields["words"])]
    fields.setdefault("grouped", fields.get("value") in ("count", "amount"))
    fields.setdefault("negative", is_english and verbs.is_negative(say[0].before))
    if is_english and source != "table" and verbs.is_ending(say[0].before):
        fields = {"ends": True, "topic": "death"} | fields
    return Wording(source=source, entry=entry, say=say, many=many, after=after, **fields)


def _checked(name: str, value: Any) -> Any:
    if name not in _TYPES:
        raise unknown_name("field", name, _TYPES)
    items = value if name in _LISTS and isinstance(value, list | tuple) else [value]
    for item in items:
        if not isinstance(item, _TYPES[name]) or item == "":
            raise ValueError(f"`{name}` cannot be {item!r}")
        if name in _CHOICES and item not in _CHOICES[name]:
            raise unknown_name(name, item, _CHOICES[name])
    return items if name in _LISTS else value


@lru_cache(maxsize=1 << 14)
def parse_template(text: str, is_english: bool = True) -> Template:
    """From "was born in", "the capital", "has {o} floors" or "{o} is spoken in {s}"."""
    if stray := re.search(r"\{[^{}]*\}", SLOT.sub("", text)):
        raise ValueError(f"{stray[0]} is no slot: write {{s}} for the subject and {{o}} for the object")
    if len(_OBJECT_SLOT.findall(text)) > 1:
        raise ValueError("a wording has one slot for its object")
    text = " ".join(text.split())
    if not SLOT.search(text):
        if is_english and text.startswith("the "):
            return Template("noun", text.removeprefix("the "))
        text += " {o}"
    text = text if "{s}" in text else "{s} " + text
    if is_english and frames.is_verb_template(text) and not re.search(r"[.!?;] |[!?]$", text):
        return _around_value("verb", text.removeprefix("{s} ").removesuffix("."))
    return _around_value("clause", text)


def _around_value(kind: Literal["verb", "clause"], text: str) -> Template:
    return Template(kind, *_OBJECT_SLOT.split(text, maxsplit=1))
