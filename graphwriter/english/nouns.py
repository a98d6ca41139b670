"""Noun phrases: their head, number, article and class."""

from functools import cache, lru_cache

import regex

from graphwriter.english.dictionary import is_form, is_word, lemmas, plurals, with_s
from graphwriter.english.wordlists import ARTICLES, PREPOSITIONS, paired, tagged

# Each class of entity, with the class that it belongs to.
CLASSES: dict[str, str | None] = {
    **dict.fromkeys(("person", "thing")),
    **dict.fromkeys(("place", "organisation", "work", "product", "event", "species", "concept", "kind"), "thing"),
    **dict.fromkeys(("country", "building"), "place"),
    **dict.fromkeys(("team", "band", "school"), "organisation"),
    **dict.fromkeys(("film", "book", "music", "software"), "work"),
    **dict.fromkeys(("food", "vehicle"), "product"),
    "list": "work",
    "episode": "film",
    "game": "event",
    "row": "thing",
    "rating": "thing",
    "table": "thing",
}
_COUNTED_CLASSES = ("person", "species", "vehicle", "building", "place", "product", "organisation")
_PARTICLES = PREPOSITIONS | {"up", "out", "off"}
# Eight, eleven and eighteen, alone or as thousands or hundreds: "an 11,000", "an 1850".
_VOWEL_NUMBER = regex.compile(r"8|1[18](?:\d\d|(?:\d{3})*)(?!\d)")


def _head_index(words: list[str]) -> int:
    index = next((i - 1 for i, word in enumerate(words) if i and (word in PREPOSITIONS or word[:1] == "(")), None)
    index = len(words) - 1 if index is None else index
    index -= index > 1 and words[index].endswith("ly") and is_form(words[index - 1], "participle")
    return index - (index > 0 and is_form(words[index], "participle") and not plurals(words[index]))


@lru_cache(maxsize=1 << 14)
def head(phrase: str) -> str:
    """ "effect" in "side effect", "place" in "place of birth", "city" in "city served"."""
    words = phrase.split(" ")
    return words[_head_index(words)]


def is_noun_phrase(phrase: str) -> bool:
    """Whether it can follow "the": "side effect" can, but not "similar", "based" or "north"."""
    word = head(phrase).lower()
    is_noun = bool(lemmas(word, "noun")) or not is_word(word)
    is_verbal = is_form(word, "participle") and not plurals(word)
    return (
        is_noun
        and not is_verbal
        and phrase not in tagged("labels")["bare"]
        and phrase.split(" ")[0] not in PREPOSITIONS
    )


def _with_head(phrase: str, word: str) -> str:
    words = phrase.split(" ")
    words[_head_index(words)] = word
    return " ".join(words)


@lru_cache(maxsize=1 << 14)
def is_plural(phrase: str) -> bool:
    word = head(phrase)
    if bases := lemmas(word, "noun"):
        return word == "people" or (word not in bases and word not in tagged("nouns")["mass"])
    return len(word) > 3 and word.islower() and word.endswith("s") and not word.endswith(("ss", "us", "is", "ics"))


@lru_cache(maxsize=1 << 14)
def plural(phrase: str) -> str:
    word = head(phrase)
    first, _, last = word.rpartition("-")
    if first and not is_plural(phrase):
        return _with_head(phrase, f"{plural(first)}-{last}" if last in _PARTICLES else f"{first}-{plural(last)}")
    if (
        is_plural(phrase)
        or word in tagged("countable")["unchanged"]
        or not (word.isalpha() and word.isascii() and len(word) > 1)
    ):
        return phrase
    regular = word if is_form(word, "participle") else word + "s" if word.isupper() else with_s(word)
    return _with_head(phrase, paired("countable", "plural").get(word) or next(iter(plurals(word)), regular))


def singular(phrase: str) -> str:
    if not is_plural(phrase):
        return phrase
    word = head(phrase)
    return _with_head(phrase, "person" if word == "people" else next(iter(lemmas(word, "noun")), word[:-1]))


def is_mass(phrase: str) -> bool:
    return head(phrase) in tagged("nouns")["mass"]


@lru_cache(maxsize=1 << 14)
def is_countable(phrase: str) -> bool:
    """Whether it surely needs an article in the singular, as "dog" does and "asthma" does not."""
    word = head(phrase)
    is_sure = class_of(phrase) in _COUNTED_CLASSES or word in tagged("countable")["count"]
    return is_sure and not is_plural(phrase) and not is_mass(phrase)


def is_never_mass(phrase: str) -> bool:
    """Whether the dictionary knows its head only as a noun that is counted."""
    return bool(forms := plurals(head(phrase))) and head(phrase) not in forms


@lru_cache(maxsize=1 << 14)
def indefinite_article(phrase: str) -> str:
    """By sound: "an SSL connection", "a urologist", "an honorary consul", "an 18-hole course"."""
    word = next(iter(regex.findall(r"\p{L}+|\d+", phrase[:40].replace(",", ""))), "-")
    sounds = tagged("sounds")
    if word[0].isdigit():
        return "an" if _VOWEL_NUMBER.match(word) else "a"
    is_said_as_word = word.lower() in map(str.lower, sounds["word"]) or (len(word) > 3 and is_word(word.lower()))
    if len(word) == 1 or (word[1].isupper() and not is_said_as_word):
        return "an" if word[0].upper() in "AEFHILMNORSX" else "a"
    word = word.lower()
    for start in (word[:size] for size in range(len(word), 1, -1)):
        if start in sounds["vowel"] or start in sounds["consonant"]:
            return "an" if start in sounds["vowel"] else "a"
    return "an" if word[0] in "aeiouàáâäåéèêíîóôöøú" else "a"


def is_adjective(phrase: str) -> bool:
    return bool(lemmas(phrase, "adj")) and not class_of(phrase) and not is_countable(phrase)


@lru_cache(maxsize=1 << 14)
def with_article(phrase: str) -> str:
    """With "a" or "an", unless it is an adjective, plural or uncountable, or has an article."""
    if phrase.partition(" ")[0].lower() in ARTICLES or is_plural(phrase) or is_mass(phrase) or is_adjective(phrase):
        return phrase
    return f"{indefinite_article(phrase)} {phrase}"


def as_any_one(phrase: str, *, is_kind: bool = False) -> str:
    """A kind of thing as a subject or an object: "a dog", "the liver", "the flag of Peru", "asthma"."""
    is_unique = phrase[0].isupper() and head(phrase) in tagged("nouns")["unit"] | {"people"}
    if is_unique or phrase in tagged("nouns")["organ"] or (phrase[0].islower() and not phrase.islower()):
        return f"the {phrase}"
    if phrase in punctuated_terms():
        return f"{indefinite_article(phrase)} {phrase}"
    is_either = is_kind and head(phrase) in tagged("countable")["either"] and not is_plural(phrase)
    return with_article(phrase) if is_either or is_countable(phrase) else phrase


@lru_cache(maxsize=1 << 14)
def as_term(phrase: str) -> str:
    """A noun that cannot stand bare after a verb: "plays the drums", "died of a stroke"."""
    word, lists = head(phrase), tagged("countable")
    if (
        phrase.partition(" ")[0] in ARTICLES
        or word not in lists["term with a"] | lists["term with the"] | lists["term in plural"]
    ):
        return phrase
    return (
        with_article(phrase)
        if word in lists["term with a"]
        else f"the {phrase}"
        if word in lists["term with the"]
        else plural(phrase)
    )


@cache
def punctuated_terms() -> frozenset[str]:
    """Terms whose commas and hyphens an identifier loses."""
    return frozenset(term.replace(";", ",") for term in tagged("countable")["punctuated"])


@lru_cache(maxsize=1 << 14)
def as_all(phrase: str) -> str:
    """A kind of thing in general: "dogs", "genes or genomes", "organ or tissue functions", "asthma"."""
    first, _, last = phrase.partition(" or ")
    modifier = ["", *first.split(" ")][-2]
    if ", " in first:
        return ", ".join(map(as_all, first.split(", "))) + f" or {as_all(last)}" * bool(last)
    is_listed = first.count(" ") > 1 or (lemmas(modifier, "noun") and not lemmas(modifier, "adj"))
    if last and is_listed and phrase not in punctuated_terms():
        return as_any_one(phrase, is_kind=True)  # "metal ion or salt" may be a list without its comma.
    is_whole = bool(last) and (" " in first or " " not in last)
    parts = [first, last] if is_whole else [phrase]
    either = tagged("countable")["either"]
    return " or ".join(plural(part) if is_countable(part) or head(part) in either else part for part in parts)


@lru_cache(maxsize=1 << 14)
def as_common_noun(phrase: str) -> str:
    """ "Test pilot" as "test pilot". A word that the dictionary also has with a capital keeps it: "Polish"."""
    words = phrase.split(" ")
    capitals = [word for word in words if word != word.lower()]
    if capitals not in (words[:1], words):
        return phrase
    is_common = all(word.istitle() and is_word(word.lower()) and not is_word(word) for word in capitals)
    return phrase.lower() if is_common or phrase.lower() in tagged("nouns")["polity"] else phrase


@cache
def _classes() -> dict[str, str]:
    return {noun: name for name, nouns in tagged("nouns").items() if name in CLASSES for noun in nouns}


@lru_cache(maxsize=1 << 14)
def class_of(phrase: str) -> str | None:
    """The class of whatever is called this: "place" for "big city"."""
    word = head(phrase.lower())
    return _classes().get(word) or _classes().get(word.rpartition("-")[2])


@cache
def lineage(name: str | None) -> tuple[str, ...]:
    """A class and all that it belongs to."""
    return (name, *lineage(CLASSES[name])) if name in CLASSES else ()


@lru_cache(maxsize=1 << 14)
def says_ended(type_name: str) -> bool:
    """Whether whatever has this type is no more: a "historical country", but not a "historical novel"."""
    modifier, lists = type_name.lower().partition(" ")[0], tagged("nouns")
    if modifier == "historical":
        return head(type_name.lower()) in lists["polity"]
    classes = lineage(class_of(type_name)) + ("place",) * (head(type_name) in lists["polity"])
    return modifier in lists["ended"] and not {"place", "organisation", "species"}.isdisjoint(classes)


def says_former(type_name: str) -> bool:
    """Whether the type is what a thing is now that it has ended: "former airline", but not "historical country"."""
    return says_ended(type_name) and not type_name.lower().startswith("historical ")


def is_settlement(type_name: str) -> bool:
    """Whether it is a kind of place that outlasts a state."""
    return class_of(type_name) == "place" and head(type_name.lower()) not in tagged("nouns")["polity"]


def fields_of(occupation: str) -> set[str]:
    """The fields of work that an occupation names: "physics" for "physicist", "tennis" for "tennis player"."""
    named = {
        field for noun, field in paired("nouns", "field").items() if noun == occupation or entails(occupation, noun)
    }
    return named | {occupation.removesuffix(" player")}


@lru_cache(maxsize=1 << 14)
def entails(specific: str, general: str) -> bool:
    """Whether whatever is the one is the other: a "film actor" is an "actor", but a "vice president" no "president"."""
    wider, noun = paired("nouns", "entails"), specific.rpartition(" ")[2]
    if general in wider.get(specific, "").split("+"):
        return True
    modifiers = specific.removesuffix(f" {noun if general in wider.get(noun, '').split('+') else general}")
    excluded = tagged("nouns")["ended"] | tagged("nouns")["privative"] | PREPOSITIONS | {"or", "historical"}
    return modifiers != specific and excluded.isdisjoint(regex.split("[ -]", modifiers.lower()))
