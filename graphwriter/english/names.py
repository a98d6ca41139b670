"""What a name's own spelling shows: its article, number, class and short form."""

from functools import cache, lru_cache

import regex

from graphwriter.english import nouns
from graphwriter.english.dictionary import is_form, is_word
from graphwriter.english.wordlists import ARTICLES, PREPOSITIONS, tagged

# "Mira_Holt", but not "typing_extensions", "MAX_SIZE", "Report_v2.pdf" or "GO_0008150".
_WIKI_NAME = regex.compile(
    r"(?=.*?(?:\p{Ll}{2}|\p{Lu}\.))(?!.*(?:://|@|__|\.\p{Ll}{2,4}$))['.(]?[\p{Lu}\d]\S*_\S*[^\s_]"
)
# What YAGO puts before the title of a page that only another language's wiki has.
_WIKI_LANGUAGE = regex.compile(r"(?:ar|de|es|fa|fr|it|nl|pl|ro)/(?=[\p{Lu}\d][^/]*$)")
_SNAKE_WORDS = regex.compile(r"[a-z]+(?:[-_][a-z]+)*")
_BEFORE_PARTICIPLE = regex.compile(
    r"_(?=(?:caused|related|induced|associated|derived|mediated)_(?!(?:by|to|with|from)_))"
)
_SHARES = regex.compile(r"(?:(\p{Lu}[^\d%]+) (\d+(?:\.\d+)?%) ?){2,}")
_QUALIFIED = regex.compile(r"(.*\S) \(([^()]+)\)")
_BORN = regex.compile(r"(.*\S) \(([^(),]+), (born [^()]+)\)")
_PERSONAL = regex.compile(r"\S+ (?:\p{Lu}\. ?)*(?:O'|Ma?c)?\p{Lu}\p{Ll}+(?:-\p{Lu}\p{Ll}+)?(?:,? [JS]r\.)?")
_FULL_NAME = regex.compile(
    r"(?P<first>\p{Lu}\S*) (?:(?P<middle>\p{Lu}\S*) ){0,2}?"
    r"(?P<last>(?:(?:Van|von|De|Del|Di|Le|La|Du) )?(?:O'|Ma?c|D[ei]|L[ae])?\p{Lu}\p{Ll}+(?:-\p{Lu}\p{Ll}+)?)"
    r"(?:,? [JS]r\.)?"
)
_NAMED_CLASSES = ("place", "building", "organisation", "school", "team", "event")
_SUFFIXES = frozenset(["Jr.", "Sr.", "Jr", "Sr", "Esq."])
_INITIAL = regex.compile(r"(?:\p{Lu}\.)+")
_COMMON_NOUN = regex.compile(r"(?:\p{Lu}\w* )?\p{Ll}+(?:[ -]\p{Ll}+)*|\p{Ll}+(?: \p{Ll}+)* of (?:the )?\p{Lu}.*")
_SENTENCE_END = regex.compile(r" \p{Ll}{2,}[!?]$| \p{Ll}{4,}\.(?:$| \p{Lu}\p{Ll}* \p{Ll})")
_GIVEN_AND_FAMILY = regex.compile(r"([a-z]+ (?:[a-z]\. |van |de )?([a-z]{2,}))( \(\d+\))?")
_UNCAPITALISED = regex.compile(r"\p{Ll}{3,} (?:\p{Ll}{4,} )?\p{Ll}{3,}")
_PLAIN_START = regex.compile(r"(?:(?=\p{Latin})\p{Ll})+(?:[ ,]|-[a-z]|'s|$)")


@lru_cache(maxsize=1 << 14)
def without_underscores(name: str, *, is_concept: bool = False) -> str:
    """Underscores become spaces in a wiki's page title, and in the lower-case name of a concept."""
    if "_" not in name:
        return name
    if is_concept and _SNAKE_WORDS.fullmatch(name):
        return _punctuated_terms().get(name) or _BEFORE_PARTICIPLE.sub("-", name).replace("_", " ")
    title = name[prefix.end() :] if (prefix := _WIKI_LANGUAGE.match(name)) else name
    is_title = _WIKI_NAME.fullmatch(title) or tagged("names")["team"].intersection(name.split("_"))
    return title.replace("_", " ") if is_title else name


@cache
def _punctuated_terms() -> dict[str, str]:
    return {regex.sub("[ ,-]+", "_", term): term for term in nouns.punctuated_terms()}


def is_snake_case_term(name: str) -> bool:
    """Whether it is surely no identifier, as "cell_or_tissue" and "lung_disease" are not."""
    *modifiers, noun = name.split("_")
    kind = nouns.class_of(noun) if modifiers and name.islower() else None
    is_abstract = bool(modifiers) and noun in tagged("nouns")["abstract"] and all(map(is_word, modifiers))
    return is_abstract or "or" in modifiers or kind in ("concept", "species") or bool(kind and len(modifiers) > 2)


def split_qualifier(name: str) -> tuple[str, str]:
    """ "Mercury (planet)" as "Mercury" and "planet", if the brackets name a class of thing. Else the name and ""."""
    if not name.endswith(")"):
        return name, ""
    if (born := _BORN.fullmatch(name)) and nouns.class_of(born[2]) == "person":
        return f"{born[1]} ({born[3]})", born[2]
    match = _QUALIFIED.fullmatch(name)
    is_class = match and match[2].rpartition(" ")[2].islower() and nouns.class_of(match[2]) and "," not in match[2]
    return (match[1], match[2]) if match and is_class and not has_preposition(match[2]) else (name, "")


@lru_cache(maxsize=1 << 14)
def _core(name: str) -> tuple[tuple[str, ...], str, bool]:
    """Its words without a qualifier or a region, their head, and whether "of" or "for" follows that."""
    name = name.partition(" (")[0]
    words = tuple((name if " and " in name else name.partition(", ")[0]).split(" "))
    for index in range(1, len(words)):
        if words[index] in PREPOSITIONS:
            return words, words[index - 1], words[index] in ("of", "for")
    return words, words[-1], False


@lru_cache(maxsize=1 << 14)
def takes_the(name: str, *, is_title: bool = False) -> bool:
    """The title of a work has its own article, if any, unless it is like "Journal of Botany"."""
    (words, head, has_of), lists = _core(name), tagged("names")
    if is_title and head not in lists["the title"]:
        return False
    if name.partition(" (")[0] in lists["the name"] or (len(words) > 1 and words[0] in lists["the first"]):
        return True
    has_owner = words[0].endswith("'s") and words[0] not in lists["no owner"]
    if words[0].lower() in ARTICLES or words[0] in PREPOSITIONS or has_owner or ": " in name:
        return False
    if has_of and head in lists["the of"]:
        return True
    # "Sumatran rhinoceros" and "1998 general election" are a common noun with a name before it.
    is_described = (
        (not name.islower() or name[0].isdigit()) and head.islower() and nouns.class_of(head) in ("event", "team")
    )
    return len(words) > 1 and (head in lists["the"] or " ".join(words[-2:]) in lists["the"] or is_described)


def is_plural(name: str) -> bool:
    _, head, _ = _core(name)
    if head.islower() and "_" not in head:
        return nouns.is_plural(head) and nouns.is_countable(nouns.singular(head))
    return head in tagged("names")["plural"]


def is_contest(name: str) -> bool:
    return _core(name)[1].title() in tagged("names")["event"]


def is_trade_name(name: str) -> bool:
    last, lists = name.rpartition(" ")[2], tagged("names")
    return last in lists["thing"] and last in lists["plural"]


@lru_cache(maxsize=1 << 14)
def is_plural_team(name: str) -> bool:
    """Whether a team's name is like "the Tennessee Titans"."""
    *town, last = name.split(" ")
    is_named = town[:1] not in ([], ["The"]) and last.istitle() and last not in tagged("names")["thing"]
    return is_named and is_word(last.lower()) and nouns.is_plural(last.lower())


def given_name_gender(name: str) -> str | None:
    """ "male", "female" or "either" if the name opens with a known given name. It is never stated."""
    return _genders().get(name.partition(" ")[0])


@cache
def _genders() -> dict[str, str]:
    return {name: gender for gender, names in reversed(tagged("given-names").items()) for name in names}


def surname(name: str) -> str | None:
    """The last word, if it is a common surname or follows known given names and initials. "Anna Maria" has none."""
    if not (match := _FULL_NAME.fullmatch(name)):
        return None
    before, last = [match["first"], *match.captures("middle")], match["last"]
    is_given = all(given_name_gender(word) or _INITIAL.fullmatch(word) for word in before)
    is_double = given_name_gender(before[0]) == given_name_gender(last) == "female"
    return last if last in tagged("names")["surname"] or (is_given and not is_double) else None


def without_region(name: str) -> str | None:
    """ "Buffalo" for "Buffalo, New York"."""
    place, _, region = name.partition(", ")
    is_plain = region.istitle() and place.istitle() and place[-1].isalpha()
    return place if is_plain and not any(map(str.isdigit, name)) and not _class_after_comma(name) else None


def _class_after_comma(name: str) -> str | None:
    """The class of a name that opens with its place, as "Oslo, Fornebu Airport" does."""
    _, space, last = name.partition(", ")[2].rpartition(" ")
    if not space or " and " in name:
        return None
    return next((each for each in _NAMED_CLASSES[1:] if last in tagged("names")[each]), None)


@lru_cache(maxsize=1 << 14)
def likely_class(name: str) -> str | None:
    (words, head, _), lists = _core(name), tagged("names")
    if name in lists["country"]:
        return "country"
    is_given, region = given_name_gender(name) is not None, name.rpartition(", ")[2]
    has_middle_name = len(words) == 3 and given_name_gender(words[1]) and words[2] == surname(name)
    is_given |= len(words) == 3 and bool(_INITIAL.fullmatch(words[1])) and words[2] in lists["surname"]
    if is_given and (len(words) == 2 or has_middle_name or _PERSONAL.fullmatch(name)) and head not in lists["thing"]:
        # "Ann Church" and "Victoria Station" look alike.
        return (
            None
            if nouns.class_of(head) or head in lists["the"] or not head[0].isupper() or head.isupper()
            else "person"
        )
    if words[:2] == ("List", "of"):
        return "list"
    if head[:1].isdigit():
        return nouns.class_of(words[-2:][0]) or "thing"
    if (common := nouns.as_common_noun(name)).islower() and (nouns.is_mass(common) or is_form(common, "gerund")):
        return nouns.class_of(common) or "concept"
    if head.islower():
        return nouns.class_of(" ".join(words))
    marks = {head} | ({words[0]} & lists["team"]) if len(words) > 1 else set()
    for each in _NAMED_CLASSES:
        if not marks.isdisjoint(lists[each]):
            return each
    if named := _class_after_comma(name):
        return named
    is_in_region = without_region(name) and not given_name_gender(region) and region not in lists["thing"] | _SUFFIXES
    if is_in_region or (len(words) == 2 and words[0] in lists["place first"]):
        return "place"
    if len(words) > 1 and head in lists["thing"] or " ".join(words) in lists["the name"]:
        return "thing"
    # A title's words say nothing of its class: "Animal Farm" is no place, and "Taxi Driver" no person.
    is_thing = len(words) > 2 - (not is_given) and nouns.class_of(head) not in (None, "person")
    return "thing" if is_thing else None


def run_together(cell: str) -> list[str]:
    """The names of a cell such as "Ann Roe (D) 57% Tom Rey (R) 43%", each with its share. Any other has none."""
    match = _SHARES.fullmatch(cell) if cell.endswith("%") else None
    return (
        [f"{name} with {share}" for name, share in zip(match.captures(1), match.captures(2), strict=True)]
        if match
        else []
    )


def runs_into_sentence(label: str) -> bool:
    """Whether a label is a phrase, such as "no age restriction", that needs quotation marks after "is"."""
    return sum(map(str.islower, label.split(" "))) > 1 and not nouns.is_adjective(label.partition(" ")[0])


@lru_cache(maxsize=1 << 14)
def is_prose(name: str) -> bool:
    """Whether it is a sentence or more, which needs quotation marks inside another."""
    return name.count(" ") > 1 and not name.islower() and _SENTENCE_END.search(name) is not None


def is_row_number(name: str) -> bool:
    return name.isascii() and name.isdigit() and len(name) < 5


def numbered(number: str, noun: str | None) -> str:
    return f"{noun or 'No.'} {number}"


def head_noun(name: str) -> str | None:
    """What a name says that its bearer is: "kingdom" for "Kingdom of Orn"."""
    word, lists = _core(name)[1].lower(), tagged("nouns")
    return word if " " in name and (word in lists["polity"] or word in lists["school"]) else None


def with_capitals(name: str, *, is_person: bool = False) -> str:
    """A person's name that a table has put in lower case, such as "ann cox". "rosa canina" may be no person's."""
    if not name.islower():
        return name
    match = _GIVEN_AND_FAMILY.fullmatch(name)
    is_surname = match and (match[2].title() in tagged("names")["surname"] or (is_person and not is_word(match[2])))
    if is_person and _UNCAPITALISED.fullmatch(name) and not any(map(is_word, name.split(" "))):
        return name.title()
    return name.title() if is_surname and given_name_gender(name.title()) else name


@lru_cache(maxsize=1 << 14)
def is_common_noun(name: str) -> bool:
    """Whether it is a noun in lower case, perhaps after a name: "dog", "Michelin star", "flag of Peru"."""
    return (
        _COMMON_NOUN.fullmatch(name.replace(", ", " ") if name in nouns.punctuated_terms() else name) is not None
        and nouns.head(name).islower()
    )


def has_apposition(name: str) -> bool:
    """Whether a comma must close it inside a sentence, as in "Buffalo, New York, is"."""
    has_two_parts = name.count(", ") == 1 and " and " not in name and name.partition(", ")[2][0].isupper()
    return has_two_parts and not _class_after_comma(name)


def has_preposition(name: str) -> bool:
    return not PREPOSITIONS.isdisjoint(name.split(" "))


def capitalised(text: str) -> str:
    """For the start of a sentence. A name such as "iPhone", "p53" or "typing_extensions" stays as it is."""
    return text[0].upper() + text[1:] if _PLAIN_START.match(text) else text
