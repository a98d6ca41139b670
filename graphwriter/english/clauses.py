"""Cut an English sentence into its clauses, each as a template between two names."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from graphwriter.english import nouns, syntax, verbs
from graphwriter.english.dictionary import is_form, is_word, lemmas, verb
from graphwriter.english.wordlists import (
    ARTICLES,
    AUXILIARIES,
    BE,
    FUNCTION_WORDS,
    HAVE,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    tagged,
)

CONTAINMENT = "in {o}"
CLAUSE_OPENERS = PRONOUNS | {"and", "which", "who", "that"}
_LONGEST_VERB_PHRASE = 5
_BOUNDARIES = RELATIVES | {",", ";", ":", "and", "but", "while", "whilst", "however"}
_CLASS_OF_PRONOUN = {
    **dict.fromkeys(("he", "she", "his", "her", "who"), "person"),
    **dict.fromkeys(("it", "its", "which"), "thing"),
}
_SINGULAR = {"are": "is", "were": "was", "have": "has"}
_SLIPS = re.compile(r"\b(?:should|will|it's|their|are|were)\b|\ban? {s}")
_NOUN = r"(?P<noun>[^{}]+?)"
_NOUN_FRAMES = [
    re.compile(pattern)
    for pattern in (
        rf"the {_NOUN} (?:of|for|in|at) {{s}} (?:is|was|are) (?:the )?{{o}}",
        rf"{{s}}'s {_NOUN} (?:is|was|are) (?:the )?{{o}}",
        rf"(?:the )?{{o}} (?:is|was|are) (?:the |an? )?{_NOUN} (?:of|in|at|for|to) {{s}}",
    )
]
_STATES_A_TYPE = re.compile(r"(?:is|was) an? ([^{}]+?) (?!of )(?:\w+ed|\w+ing|" + "|".join(PREPOSITIONS) + r")\b")


class Name(NamedTuple):
    """A mention in a sentence. entity: None for a pronoun, or for a subject that is left out."""

    entity: str | None


class Clause(NamedTuple):
    """Attributes:
    template: With {0} for `first`, and {1} for `second` if there is one.
    pronoun_class: "person" or "thing", if a pronoun stands for `first`.
    phrases: What follows `second`: each a template with {1}, and its entity.
    """

    template: str
    first: str | None
    second: str | None
    pronoun_class: str | None = None
    phrases: tuple[tuple[str, str], ...] = ()


Words = list[str | Name]


def is_english(words: Sequence[str]) -> bool:
    """Whether running words, without the names among them, are English."""
    return sum(word in FUNCTION_WORDS or (len(word) > 2 and is_word(word)) for word in words) >= 0.6 * len(words)


def is_boundary(word: str) -> bool:
    return word in _BOUNDARIES or word == "."


def clauses(sentence: Words) -> Iterator[Clause]:
    """`sentence` has no full stop."""
    words = [word for word in sentence if word not in ("also", '"', "“", "”")]
    if words and isinstance(words[0], str) and (is_word(low := words[0].lower()) or low in FUNCTION_WORDS):
        words[0] = low
    ends = [index for index, word in enumerate(words) if word in _BOUNDARIES]
    for start, end in zip([-1, *ends], [*ends, len(words)], strict=True):
        opener, own = str(words[start]) if start >= 0 else "", words[start + 1 : end]
        before = next((word for word in reversed(words[: max(start, 0)]) if word != ","), "")
        antecedent = before if isinstance(before, Name) and opener != "that" else Name(None)
        pronoun = own[0] if own and own[0] in PRONOUNS | POSSESSIVES else opener
        if opener == "where" and antecedent.entity and own[:1] == ["the"]:
            yield Clause("", antecedent.entity, None, "place")
        elif own and (clause := _clause(_with_subject(own, opener, antecedent))):
            yield clause._replace(pronoun_class=_CLASS_OF_PRONOUN.get(str(pronoun)))


def _with_subject(words: Words, opener: str, antecedent: Name) -> Words:
    first = words[0]
    if opener == "whose":
        return [antecedent, "'s", *words]
    if first in PRONOUNS | POSSESSIVES:
        return [Name(None), *["'s"] * (first in POSSESSIVES), *words[1:]]
    is_verb = isinstance(first, str) and verbs.is_finite(first)
    if is_verb and opener in RELATIVES:
        return [antecedent, *words]
    # In "and raised in", the auxiliary is left out too.
    is_passive = first in tagged("verbs")["state"] | tagged("verbs")["event"]
    return [Name(None), *words] if is_verb and opener and not is_passive else words


def _clause(words: Words) -> Clause | None:
    places = [index for index, word in enumerate(words) if isinstance(word, Name)]
    entities = [word.entity for word in words if isinstance(word, Name)]
    ends = []
    for place, following in zip(places[1:], places[2:], strict=False):
        ends.append(next((index for index in range(place + 1, following) if _opens_phrase(str(words[index]))), 0))
    if not places or 0 in ends:
        return None
    parts = [
        _template(words[start:end], is_main=not start) for start, end in zip([0, *ends], [*ends, None], strict=True)
    ]
    if not any(map(verbs.is_finite, parts[0].split(" "))):
        return None
    phrases = tuple(zip(parts[1:], map(str, entities[2:]), strict=True))
    return Clause(parts[0], entities[0], [*entities, None][1], phrases=phrases)


def _opens_phrase(word: str) -> bool:
    return word in PREPOSITIONS or is_form(word, "gerund") or (is_form(word, "participle") and word[-2:] == "ed")


def _template(words: Words, *, is_main: bool) -> str:
    slots = iter(["{0}", "{1}"] if is_main else ["{1}"])
    text = " ".join(next(slots) if isinstance(word, Name) else word for word in words)
    return text.replace("’", "'").replace(" 's", "'s").replace(" - ", "-")


def as_wording(template: str, *, is_date: bool, has_own_article: bool) -> str:
    """A template with {s} and {o} as the table would have it. `has_own_article` puts "the" before the value."""
    template = re.sub(
        r"(?<=^{s} )\w+", lambda first: _SINGULAR.get(first[0], first[0]), template.replace("the {s}", "{s}")
    )
    for frame in _NOUN_FRAMES:
        match = frame.fullmatch(template)
        if match and nouns.is_noun_phrase(match["noun"]):
            return f"the {nouns.singular(match['noun'])}"
    if is_date:
        return re.sub(r"\b(?:in|on) (?:the )?{o}|(?<=ed |rn ){o}", "{when:o}", template)
    before, _, after = template.partition("{o}")
    bare = before.removesuffix("the ")
    if syntax.allows_article(bare, after):
        before = bare + "the " * (has_own_article and bare.split(" ")[-2:][0] in PREPOSITIONS)
    # Tense is the subject's.
    return re.sub(r"\ban? {o}", "{a:o}", f"{before}{{o}}{after}").replace("{s} was {a:o}", "{s} is {a:o}")


def is_well_formed(wording: str, label: Sequence[str]) -> bool:
    """Whether it is a noun, or one whole clause of known words. Training texts have slips, and cuts can miss."""
    words = wording.split(" ")
    if not all(is_word(word) or is_label_word(word, label) for word in content_words(wording)):
        return False
    if "{" not in wording:
        return (AUXILIARIES | HAVE | {"one"}).isdisjoint(words)
    is_cut_short = words[-1] in FUNCTION_WORDS or (words[-2] == "{a:o}" and is_form(words[-1], "participle"))
    if is_cut_short or sum(word in AUXILIARIES for word in words) > 1 or _SLIPS.search(wording):
        return False
    if words[0] in ("{s}", "{o}", "{a:o}"):
        return verbs.is_verb_phrase(" ".join(words[1:])) and words[2:3] != ["by"]
    return words[0] != "there" and "'s" not in words[0]


def content_words(wording: str) -> list[str]:
    return [word for word in re.findall(r"{.*?}|\w+|[^\s'-]", wording) if word[0] != "{" and word not in FUNCTION_WORDS]


def is_main_verb(word: str, wording: str) -> bool:
    """Whether a content word is the wording's verb: "born" in "was born in", but not "dish" in "is a dish from"."""
    words = wording.split(" ")
    previous = words[words.index(word) - 1] if word in words[1:] else ""
    is_inflected = verb(word) is not None and not is_form(word, "base")
    return is_inflected and previous not in ARTICLES | {"'s"} and (previous not in HAVE or not lemmas(word, "noun"))


def adds_a_claim(wording: str, label: Sequence[str]) -> bool:
    """Whether it gives what only a graph can: a gender, number, unit or name, or a type as in "is a dish from"."""
    lists = tagged("nouns")
    added = [word for word in content_words(wording) if not is_label_word(word, label)]
    type_ = _STATES_A_TYPE.search(wording)
    return (
        bool(type_ and nouns.head(type_[1]) in added)
        or any(
            not word.isalpha()
            or not word.islower()
            or {word, nouns.singular(word)} & (lists["gendered"] | lists["unit"] | lists["number"])
            for word in added
        )
        or not (lists["gendered"] - {*label}).isdisjoint(wording.split(" "))
    )


def is_label_word(word: str, label: Sequence[str]) -> bool:
    """Whether it is one of the label's words, or is made from one: "published" from "publisher"."""
    word = word.lower()
    found = verb(word)
    stem = (found.base if found else nouns.singular(word)).removesuffix("e")
    return any(own == word or (len(stem) > 2 and own.startswith(stem) and len(own) <= len(stem) + 6) for own in label)


def is_bare_copula(wording: str) -> bool:
    """ "is {o}" and "has {o}" do not tell one predicate from another."""
    return not content_words(wording) and PREPOSITIONS.isdisjoint(wording.split(" ")) and "{when" not in wording


def phrase_follows(phrase: str, is_opening: bool) -> bool:
    """Whether the phrase plainly belongs to the subject. A participle does so only after "is a TYPE"."""
    first = phrase.partition(" ")[0]
    return is_opening or first == "{when:o}" or first in PREPOSITIONS - {"with", "of"}


def is_indefinite(template: str) -> bool:
    """Whether it makes its value one of many, as "{o} is an ingredient of {s}" does."""
    return re.search(r"{o} (?:is|are|was) (?:an?|one) |^(?:an?|one) | includes? ", template) is not None


def is_reversed(wording: str, label: str) -> bool:
    """Whether it makes the subject what the label says that the value is, as "{s} is the mayor of {o}" does."""
    return re.match(rf"{{s}} (?:is|was) (?:the|an?) {re.escape(label)}\b", wording) is not None


def is_identity(wording: str) -> bool:
    return wording == "{s} is {a:o}"


def with_verb_of(host: str, phrase: str) -> str:
    """ "{s} was born {when:o}" from "{s} was born in {o}" and "{when:o}"."""
    words = host.split(" ")
    return " ".join([*takewhile(lambda word: word not in PREPOSITIONS and "o}" not in word, words), phrase])


def is_plain_verb_phrase(words: list[str]) -> bool:
    """Whether the words between two names could stand for a predicate."""
    if not 0 < len(words) <= _LONGEST_VERB_PHRASE or not "".join(words).replace(" ", "").isalpha():
        return False
    return verbs.is_finite(words[0].split()[0]) and words[-1] != "the" and not set(words) <= FUNCTION_WORDS


def is_plain_noun_frame(two_before: str, before: str, after: str, *, is_before_name: bool) -> bool:
    """Whether the words around a noun would fit any other: "its X is", not "in the X of"."""
    is_determined = before in ARTICLES | POSSESSIVES | {"whose", "'s", "’s"}
    is_followed = (is_before_name and two_before in HAVE) or after in BE | {"of", "for"}
    return is_determined and is_followed and two_before not in PREPOSITIONS - {"with"}
