"""What a name's own spelling shows: its article, number, class and short form."""

from functools import lru_cache

import regex

from graphwriter.english import nouns
from graphwriter.english.dictionary import is_form, is_word
from graphwriter.english.wordlists import ARTICLES, PREPOSITIONS, tagged

# "Mira_Holt", but not "typing_extensions", "MAX_SIZE", "Report_v2.pdf" or "GO_0008150".
_WIKI_NAME = regex.compile(r"(?=.*\p{Ll}{2}|.*\p{Lu}\.)(?!.*(?:://|@|__|\.\p{Ll}{2,4}$))['.(]?[\p{Lu}\d]\S*_\S*[^\s_]")
_SNAKE_WORDS = regex.compile(r"[a-z]+(?:[-_][a-z]+)*")
_QUALIFIED = regex.compile(r"(.*\S) \(([^()]+)\)")
_PERSONAL = regex.compile(r"(\S+) (?:\p{Lu}\. ?)*((?:O'|Ma?c)?\p{Lu}\p{Ll}+(?:-\p{Lu}\p{Ll}+)?)(?:,? [JS]r\.)?")
_NAMED_CLASSES = ("place", "building", "organisation", "school", "team")
_SUFFIXES = frozenset(["Jr.", "Sr.", "Jr", "Sr", "Esq."])
_INITIAL = regex.compile(r"\p{Lu}\.")
_COMMON_NOUN = regex.compile(r"(?:\p{Lu}\w* )?\p{Ll}+(?:[ -]\p{Ll}+)*|\p{Ll}+(?: \p{Ll}+)* of (?:the )?\p{Lu}.*")
_PLAIN_START = regex.compile(r"[a-z]+(?:[ ,]|-[a-z]|'s|$)")


def without_underscores(name: str, *, is_concept: bool = False) -> str:
    """Underscores become spaces in a wiki's page title, and in the lower-case name of a concept."""
    if "_" not in name:
        return name
    is_title = _WIKI_NAME.fullmatch(name) or tagged("names")["team"].intersection(name.split("_"))
    return name.replace("_", " ") if is_title or (is_concept and _SNAKE_WORDS.fullmatch(name)) else name


def is_snake_case_term(name: str) -> bool:
    """Whether it is surely no identifier, as "cell_or_tissue" and "lung_disease" are not."""
    *modifiers, noun = name.split("_")
    kind = nouns.class_of(noun) if modifiers and name.islower() else None
    return "or" in modifiers or kind in ("concept", "species") or bool(kind and len(modifiers) > 2)


def split_qualifier(name: str) -> tuple[str, str]:
    """ "Mercury (planet)" as "Mercury" and "planet", if the brackets name a class of thing. Else the name and ""."""
    match = _QUALIFIED.fullmatch(name) if name.endswith(")") else None
    is_class = match and match[2].rpartition(" ")[2].islower() and nouns.class_of(match[2]) and "," not in match[2]
    return (match[1], match[2]) if match and is_class and not has_preposition(match[2]) else (name, "")


def _core(name: str) -> list[str]:
    name = name.partition(" (")[0]
    return (name if " and " in name else name.partition(", ")[0]).split(" ")


def _head(words: list[str]) -> tuple[str, bool]:
    """The head word, and whether "of" or "for" follows it."""
    index = next((i for i, word in enumerate(words) if i and word in PREPOSITIONS), len(words))
    return words[index - 1], words[index : index + 1] in (["of"], ["for"])


def takes_the(name: str, *, is_title: bool = False) -> bool:
    """The title of a work has its own article, if any, unless it is like "Journal of Botany"."""
    words, lists = _core(name), tagged("names")
    head, has_of = _head(words)
    if is_title and head not in lists["the title"]:
        return False
    if name.partition(" (")[0] in lists["the name"]:
        return True
    has_owner = words[0].endswith("'s") and words[0] not in lists["no owner"]
    if words[0].lower() in ARTICLES or has_owner or ": " in name:
        return False
    if has_of and head in lists["the of"]:
        return True
    # "Sumatran rhinoceros" and "1998 general election" are a common noun with a name before it.
    is_described = not name.islower() and head.islower() and nouns.class_of(head) in ("event", "team")
    return len(words) > 1 and (head in lists["the"] or " ".join(words[-2:]) in lists["the"] or is_described)


def is_plural(name: str) -> bool:
    words = _core(name)
    head = _head(words)[0]
    if head.islower() and "_" not in head:
        return nouns.is_plural(head) and nouns.is_countable(nouns.singular(head))
    return head in tagged("names")["plural"]


def is_plural_team(name: str) -> bool:
    """Whether a team's name is like "the Tennessee Titans"."""
    *town, last = name.split(" ")
    is_common = last.istitle() and is_word(last.lower()) and last not in tagged("names")["thing"]
    return town[:1] not in ([], ["The"]) and is_common and nouns.is_plural(last.lower())


def given_name_gender(name: str) -> str | None:
    """ "male", "female" or "either" if the name opens with a known given name. It is never stated."""
    first = name.partition(" ")[0]
    return next((gender for gender, names in tagged("given-names").items() if first in names), None)


def surname(name: str) -> str | None:
    """The second of two words after a known given name or an initial. "Anna Maria" has none."""
    match = _PERSONAL.fullmatch(name)
    is_given = match and (given_name_gender(match[1]) or _INITIAL.fullmatch(match[1]))
    is_double = match and given_name_gender(match[1]) == given_name_gender(match[2]) == "female"
    return match[2] if match and is_given and not is_double else None


def without_region(name: str) -> str | None:
    """ "Buffalo" for "Buffalo, New York"."""
    place, _, region = name.partition(", ")
    is_plain = place.istitle() and place[-1].isalpha() and region.istitle()
    return place if is_plain and not any(map(str.isdigit, name)) else None


@lru_cache(maxsize=1 << 14)
def likely_class(name: str) -> str | None:
    words, lists = _core(name), tagged("names")
    if name in lists["country"]:
        return "country"
    head, is_given, region = _head(words)[0], given_name_gender(name) is not None, name.rpartition(", ")[2]
    if is_given and (len(words) == 2 or surname(name)) and head not in lists["thing"]:
        # "Ann Church" and "Victoria Station" look alike.
        return None if nouns.class_of(head) or head in lists["the"] or not head.istitle() else "person"
    if head[:1].isdigit():
        return nouns.class_of(words[-2:][0]) or "thing"
    if (common := nouns.as_common_noun(name)).islower() and (nouns.is_mass(common) or is_form(common, "gerund")):
        return nouns.class_of(common) or "concept"
    if head.islower():
        return nouns.class_of(" ".join(words))
    marks = {head} | ({words[0]} & lists["team"]) if len(words) > 1 else set()
    if named := next((each for each in _NAMED_CLASSES if marks & lists[each]), None):
        return named
    is_in_region = without_region(name) and not given_name_gender(region) and region not in lists["thing"] | _SUFFIXES
    if is_in_region or (len(words) == 2 and words[0] in lists["place first"]):
        return "place"
    if len(words) > 1 and head in lists["thing"] or " ".join(words) in lists["the name"]:
        return "thing"
    # A title's words say nothing of its class: "Animal Farm" is no place, and "Taxi Driver" no person.
    is_thing = len(words) > 2 - (not is_given) and nouns.class_of(head) not in (None, "person")
    return "thing" if is_thing else None


def is_common_noun(name: str) -> bool:
    """Whether it is a noun in lower case, perhaps after a name: "dog", "Michelin star", "flag of Peru"."""
    return _COMMON_NOUN.fullmatch(name) is not None and nouns.head(name).islower()


def has_apposition(name: str) -> bool:
    """Whether a comma must close it inside a sentence, as in "Buffalo, New York, is"."""
    return name.count(", ") == 1 and " and " not in name and name.partition(", ")[2][0].isupper()


def has_preposition(name: str) -> bool:
    return not PREPOSITIONS.isdisjoint(name.split(" "))


def capitalised(text: str) -> str:
    """For the start of a sentence. A name such as "iPhone", "p53" or "typing_extensions" stays as it is."""
    return text[0].upper() + text[1:] if _PLAIN_START.match(text) else text
