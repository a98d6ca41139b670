"""The words and punctuation that join clauses. `verbalize.grammar` decides when each is safe."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import permutations

from graphwriter.english import amounts, dates, names, nouns, verbs
from graphwriter.english.dictionary import is_form, lemmas
from graphwriter.english.wordlists import (
    ARTICLES,
    BE,
    FUNCTION_WORDS,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    paired,
    tagged,
)

# Closes an aside: a comma inside a sentence, and nothing at its end. No name holds this character.
SOFT_COMMA = "\0"
LAST_RESORT = 'the "{label}" entry for {s} is {o}'
THE, WHOSE, WHERE = "the", "whose", "where the"
_JOINED = re.compile(",| and | or ")
_REPEATED = re.compile(rf"(?:\b(?:{'|'.join(PREPOSITIONS)}) )?(?:\b(?:the|an?) )?$")
_PRONOUNS = {"male": ("he", "his"), "female": ("she", "her"), "thing": ("it", "its"), "things": ("they", "their")}


def join_list(items: Sequence[str], *, negative: bool = False) -> str:
    """Semicolons part items that hold commas, and a comma or "as well as" sets off the last where items hold "and"."""
    if len(items) == 1:
        return items[0]
    others, last = [item.removesuffix(SOFT_COMMA) for item in items[:-1]], items[-1]
    word = "or" if negative else "and"
    if any(", " in item for item in items):
        if len(others) == 1 and not negative:
            return f"{others[0]}{',' * (', ' in others[0])} as well as {last}"
        return f"{'; '.join(others)}; {word} {last}"
    is_nested = any(" and " in item or " or " in item for item in items)
    if is_nested and len(others) == 1 and not negative:
        return f"{others[0]} as well as {last}"
    return f"{', '.join(others)}{',' * is_nested} {word} {last}"


def join_clauses(clauses: Sequence[str], *, is_heavy: bool | None = None, negative: bool = False) -> str:
    """`is_heavy` asks for a comma before the last. By default one follows a clause that holds a list."""
    *others, last = clauses
    if not others:
        return last
    is_heavy = any(" and " in each or ", " in each for each in others) if is_heavy is None else is_heavy
    return f"{', '.join(others)}{',' * is_heavy} {'or' if negative else 'and'} {last}"


def is_crowded(clause: str, values: list[str]) -> bool:
    """Whether "and" between the clause and one with these values would be hard to tell from a list's."""
    return len(re.findall(" (?:and|or|as well as) ", clause)) > 1 or (len(values) > 1 and " or " in " ".join(values))


def pronoun(kind: str, *, possessive: bool = False) -> str:
    """For "male", "female", "thing" or "things"."""
    return _PRONOUNS[kind][possessive]


def relative_pronoun(*, is_person: bool) -> str:
    return "who" if is_person else "which"


def definite(noun: str) -> str:
    return f"the {noun}"


def qualified(name: str, noun: str) -> str:
    """ "the planet Mercury", "the district of Kelheim"."""
    is_area = noun in tagged("nouns")["polity"] | tagged("nouns")["named with of"]
    return definite(f"{noun} of {name}" if is_area else f"{noun} {name}")


def namesake(name: str, rank: int, is_new: bool, follows_first: bool, *, article: bool) -> str:
    """One of several entities of one name: "another Paris", "a third Paris", "the second Paris"."""
    ordinal = amounts.ordinal(rank, in_words=True)
    if not article:
        return f"{name} (the {ordinal})"
    if is_new and rank > 1:
        return (
            f"another {name}"
            if follows_first and rank == 2
            else f"{nouns.indefinite_article(ordinal)} {ordinal} {name}"
        )
    return f"the {ordinal} {name}"


def possessive(name: str) -> str:
    return f"{name}'s"


def takes_possessive(name: str) -> bool:
    return (
        name[-1].isalpha()
        and name.count(" ") < 4
        and not name.startswith("the ")
        and "," not in name
        and "'s" not in name
        and name[-1] != "s"
    )


def noun_parts(noun: str, conjugated: Callable[[str], str], *, is_open: bool) -> tuple[str, str]:
    """The noun and the verb of "its capital is", or if the list is open, of "its ingredients include"."""
    noun, verb = (nouns.plural(noun), conjugated("includes")) if is_open else (noun, conjugated("is"))
    return noun, verbs.in_plural(verb) if is_open or nouns.is_plural(noun) else verb


def noun_of(noun: str, owner: str) -> str:
    return f"the {noun} {'for' if ' of ' in noun and names.has_preposition(owner) else 'of'} {owner}"


def value_first(value: str, noun: str, owner: str, is_single: bool, is_plural: bool, is_past: bool) -> str:
    """ "Turin is the capital of Savoy", or "Oats are an ingredient of muesli"."""
    verb, phrase = "was" if is_past else "is", noun_of(noun, owner)
    phrase = phrase if is_single else nouns.with_article(noun) + phrase.removeprefix(f"the {noun}")
    return f"{value} {verbs.in_plural(verb) if is_plural else verb} {phrase}"


def is_pronoun(word: str | None) -> bool:
    return word in PRONOUNS or word in POSSESSIVES


def is_containment(phrase: Sequence[str]) -> bool:
    """Whether a template's phrase says only that its subject is inside its value."""
    return phrase[1] in ("in ", ", ") and not phrase[3]


def attached(clause: str, phrase: str) -> str:
    """A phrase that opens with a comma is closed by one."""
    return clause + phrase + SOFT_COMMA if phrase.startswith(",") else f"{clause} {phrase}"


def with_prepositions(dates: list[str], are_days: list[bool]) -> list[str]:
    """ "in 1920", "on 3 May 1920". A list repeats its preposition only where that changes."""
    return [
        date if index and is_day == are_days[index - 1] else f"{'on' if is_day else 'in'} {date}"
        for index, (date, is_day) in enumerate(zip(dates, are_days, strict=True))
    ]


def repeated_words(before: str, *, is_name: bool) -> str:
    """The words that a wording repeats before each later value with a period: "married to A in 1990 and to B"."""
    return re.search(_REPEATED if is_name else "$", before)[0]  # type: ignore[index]


def restricted(values: list[list[str]], quantifier: str, after: str) -> tuple[list[str], str]:
    """Each value, which is a choice of kinds, with its quantifier, and what the wording then needs after them."""
    items, are_several = zip(*(amounts.quantified(kinds, quantifier) for kinds in values), strict=True)
    role = re.sub("^ as (?:an? )?", "", after)
    if role and all(f" {kind}".endswith(f" {role}") for kinds in values for kind in kinds):
        return list(items), ""
    if role.endswith("ness") and quantifier == "some" and all(lemmas(kind, "adj") for each in values for kind in each):
        return [" or ".join(kinds) for kinds in values], f" {role}"  # "has mild spiciness"
    return list(items), f" as {nouns.plural(role)}" if role and (len(items) > 1 or are_several[0]) else after


def quoted(text: str) -> str:
    return text if text.startswith('"') and text.endswith('"') else f'"{text}"'


def denial(noun: str, *, is_single: bool) -> str:
    """A noun's wording, negated."""
    if is_single and not nouns.is_plural(noun):
        return f"the {noun} of {{s}} is not {{o}}"
    return f"the {nouns.plural(noun)} of {{s}} do not include {{o}}"


def with_articles(items: list[str], after: str) -> list[str]:
    if after[1:2].isalpha() and after.split()[0] not in FUNCTION_WORDS:
        return [f"{nouns.indefinite_article(items[0])} {items[0]}", *items[1:]]
    return list(map(nouns.with_article, items))


def _as_one_type(one: str, other: str) -> str | None:
    """A type that states both: "historical republic" for a "republic" that is a "historical country"."""
    modifiers, _, noun = one.rpartition(" ")
    for compound in {f"{noun} {other}", f"{other} {noun}"} & tagged("nouns")["compound"]:
        return f"{modifiers} {compound}".lstrip()
    kind, general = one.removeprefix("historical "), other.removeprefix("historical ")
    return (
        f"historical {kind}" if general != other and nouns.says_ended(other) and nouns.entails(kind, general) else None
    )


def join_types(types: list[str], is_person: bool) -> str:
    """What one entity is, with its commonest noun said once: "a film and stage actor, poet and singer"."""
    lists = tagged("nouns")
    for one, other in permutations(types, 2):
        if one in types and other in types and (both := _as_one_type(one, other)):
            types = [both, *(each for each in types if each not in (one, other))]
    plain = [each for each in types if " " in each and not names.has_preposition(each) and not _JOINED.search(each)]
    if is_person:
        plain = [each for each in plain if nouns.class_of(each.rpartition(" ")[0]) != "person" and "'" not in each]
        plain = [each for each in plain if each.partition(" ")[0] not in lists["apart"]]
    [(noun, count)] = Counter(each.rpartition(" ")[2] for each in plain).most_common(1) or [("", 0)]
    alike = [each for each in plain if each.endswith(f" {noun}") and noun.islower()]
    # "A drama film" and "a film based on literature" make "a drama film based on literature".
    tail = next(
        (each for each in types if each.startswith(f"{noun} ") and is_form(each.split(" ")[1], "participle")), ""
    )
    alike = alike if count + bool(tail) > 1 else []
    # After "a film based on literature", the next type would read as another object.
    others = sorted(
        (each for each in types if each not in alike and not (alike and each == tail)), key=names.has_preposition
    )
    if not alike:
        marked = with_articles(others, "")
        return join_list(marked if marked[0] == others[0] or not is_person else [marked[0], *others[1:]])
    lead = nouns.with_article(f"{_modifiers([each.rpartition(' ')[0] for each in alike], is_person)} {tail or noun}")
    if tail and others:
        return join_list([*with_articles(others, ""), lead])
    if len(others) == 1:
        return f"{lead} and {nouns.with_article(others[0])}"
    if is_person and len({each.rpartition(" ")[2] for each in plain if each in others}) < len({*plain} & {*others}):
        return f"{lead} as well as {join_types(others, is_person)}"
    if others and not is_person:
        return join_list([lead, *with_articles(others, "")])
    return f"{lead}, {join_list(others)}" if others else lead


def _modifiers(modifiers: list[str], is_person: bool) -> str:
    """Those that stack, in their order, then a list of the rest: "silent short drama and comedy"."""
    ranks = {} if is_person else paired("nouns", "stacked")
    stacked: dict[str, str] = {}
    listed: dict[str, None] = {}
    for modifier in modifiers:
        words = modifier.split(" ")
        while words and (rank := ranks.get(words[0]) or ranks.get("-" + words[0].rpartition("-")[2])):
            stacked[words.pop(0)] = rank
        listed[" ".join(words)] = None
    rest = sorted((each for each in listed if each and not any(nouns.entails(o, each) for o in listed)), key=len)
    return " ".join([*sorted(stacked, key=stacked.__getitem__), *([join_list(rest)] if rest else [])])


def is_relative(clause: str) -> bool:
    return clause.partition(" ")[0] in RELATIVES or clause.startswith(("when ", "for which "))


def row_relative(*, is_time: bool) -> str:
    """What opens a noun's clause on a date or on a row's number."""
    return "when the" if is_time else "for which the"


def without_repeated_relative(clauses: list[str]) -> list[str]:
    """ "where the capital is A" and "where the leader is B" need "where" once."""
    opener = re.match("(?:where|when|for which) ", clauses[0])
    return [clauses[0], *(each.removeprefix(opener[0]) for each in clauses[1:])] if opener else clauses


def about_row(name: str, clause: str, *, is_occasion: bool) -> str:
    date = dates.read_date(name)
    return f"{'on' if date and date.is_day else 'in' if is_occasion else 'for'} {name}, {clause}"


def reduced(clause: str) -> str:
    """ "born in Oslo" for "who was born in Oslo". It is plain whose it is only straight after a subject."""
    pronoun, _, phrase = clause.partition(" ")
    is_passive = pronoun in ("who", "which") and verbs.is_passive(phrase) and phrase.split(" ")[0] in BE
    return phrase.partition(" ")[2] if is_passive else clause


def fronted(phrases: list[str]) -> str:
    """To go before the subject: "born in Oslo," for "was born in Oslo"."""
    return join_clauses([phrase.partition(" ")[2] for phrase in phrases]) + SOFT_COMMA


def among(owner: str, noun: str, conjugated: Callable[[str], str], values: str) -> str:
    """ "among Roe's influences were A and B"."""
    return f"among {possessive(owner)} {nouns.plural(noun)} {verbs.in_plural(conjugated('is'))} {values}"


def can_be_fronted(phrase: str, *, participle: bool) -> bool:
    """Whether it is "is a member of" or "is active in", or where a participle is allowed, "was born in"."""
    verb, word, *_ = [*phrase.split(" "), ""]
    return verb in BE and (word in ("a", "an", "active") or (participle and is_form(word, "participle")))


def with_participle(opening: str, phrase: str) -> str | None:
    """ "is a film shot by A" from "is a film" and "was shot by A". None if the participle could be another noun's."""
    words, (verb, _, rest) = opening.split(" "), phrase.partition(" ")
    participle = rest.partition(" ")[0]
    if verb not in BE or not is_form(participle, "participle") or participle in words:
        return None
    places = [index for index, word in enumerate(words) if word in PREPOSITIONS]
    if not places:
        return f"{opening} {rest}"
    is_parallel = is_form(words[places[-1] - 1], "participle") and not _JOINED.search(" ".join(words[places[-1] :]))
    if not is_parallel or " and a " in opening or " and an " in opening:
        return None
    # "written by A and shot by B" becomes "written by A, shot by B and edited by C".
    return re.sub(r"( by [^,]+?) and (\w+ by )", r"\1, \2", opening) + f" and {rest}"


def with_there(phrase: str, before: str) -> str:
    """ "died there" for "died in Oslo", whose words before the place are `before`."""
    return before.removesuffix("in ") + "there" if before.endswith(" in ") else phrase


def with_adjective(phrase: str, adjective: str) -> str | None:
    """ "is a male judge" for "is a judge". None if the phrase has no such noun."""
    match = re.fullmatch(r"(is|was) an? (.+)", phrase)
    return match and f"{match[1]} {nouns.indefinite_article(adjective)} {adjective} {match[2]}"


def with_role(before: str, after: str, noun: str) -> tuple[str, str]:
    """The words around a value that is also its subject's `noun`: "saw its incumbent, Ann Roe, run"."""
    return f"{before}{pronoun('thing', possessive=True)} {noun}, ", f",{after}"


def apposition(phrase: str) -> str | None:
    """ "a surgeon" for "is a surgeon"."""
    verb, article, *_ = [*phrase.split(" "), ""]
    return phrase.partition(" ")[2] if verb == "is" and article in ("a", "an") else None


@lru_cache(maxsize=1 << 14)
def allows_article(before: str, after: str) -> bool:
    """Whether a name between these words can take "the". It cannot in "the river {o}" or "serves {o} food"."""
    previous, following = ["", *before.split()][-1], [*after.split(), ""][0]
    is_modifier = following.isalpha() and following not in FUNCTION_WORDS and not verbs.is_finite(following)
    is_labelled = previous not in PREPOSITIONS and not ARTICLES.isdisjoint(before.split()[-3:])
    return not is_modifier and not is_labelled


def allows_article_at(template: str) -> bool:
    """As `allows_article`, for the subject of a whole clause."""
    before, _, after = template.partition("{s}")
    return allows_article(before, after)


def fit_around(before: str, value: str, after: str, *, is_list: bool) -> str:
    """Put a value between a wording's words, with nothing said twice and the noun beside it in its number."""
    lead, tail, said = before.split(" "), after.split(" "), value.lower().split(" ")
    if "the" in lead[-4:-2] and lead[-2] not in FUNCTION_WORDS and lemmas(lead[-2], "noun") and not after:
        start = len(lead) - 1 - lead[::-1].index("the")
        if is_list:
            lead[-2] = nouns.plural(lead[-2])
        elif start == len(lead) - 3 and lead[-2] in said:
            del lead[-2]  # "in the war Harbour drug war"
    if lead[-2:] == ["the", ""] and said[0] == "the":
        del lead[-2]
    if len(tail) > 1 and tail[1] == said[-1] and not is_list:
        del tail[1]  # "serves fast food food"
    if value == "1":
        end = next((i for i, word in enumerate(tail) if word in PREPOSITIONS), len(tail))
        tail[:end] = [nouns.singular(" ".join(tail[:end]))]
    return " ".join(lead) + value + " ".join(tail)


def about(entities: Sequence[str], *, named: Iterable[str], is_alone: bool) -> str:
    """For entities that are in no triple. `named` has the names of the others."""
    seen, items = set(named), []
    for name in entities:
        items.append(f"another {name}" if name in seen else name)
        seen.add(name)
    return f"{'this is about' if is_alone else 'this also concerns'} {join_list(items)}"


def as_sentence(clause: str, *, keeps_case: bool = False) -> str:
    for mark in ",;":
        clause = clause.replace(SOFT_COMMA + mark, mark)
    clause = clause.replace(SOFT_COMMA * 2, SOFT_COMMA).rstrip(SOFT_COMMA).replace(SOFT_COMMA, ",")
    clause = clause if keeps_case else names.capitalised(clause)
    return clause if clause.removesuffix('"').endswith((".", "!", "?")) else clause + "."
