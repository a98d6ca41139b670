"""Wordings made from a label's own words, in the frames that its morphology allows."""

import regex

from graphwriter.english import amounts, nouns
from graphwriter.english.dictionary import is_form, is_word, lemmas, verb
from graphwriter.english.labels import (
    Value,
    counted_noun,
    is_present_verb,
    main_word,
    noun_variants,
    predicate_words,
    read_label,
    verb_phrase,
)
from graphwriter.english.verbs import is_negative, is_past, is_verb_phrase
from graphwriter.english.wordlists import ARTICLES, AUXILIARIES, BE, FUNCTION_WORDS, HAVE, PREPOSITIONS, paired, tagged

_PLAIN_LABEL = regex.compile(r"(?=.*\p{Latin})[\p{Latin}\d ()/.,'’&%+#$°²³–-]+")
_NOTED = regex.compile(r"(?|(.+?) \((?:in )?([^()]+)\)|(.+?) (?:in )?([a-z]{1,3}[23]?|%))")
_ADJECTIVE = regex.compile(r".{3,}(?:ive|ous|[ai]ble|ic|al|ar)")
_RESTRICTION = regex.compile(r"(.+) (only|some|(?:at least|at most|exactly) \d+)")
_LONGEST_LABEL = 10
_VALUES: dict[str, Value] = {"day": "day", "year": "year", "count": "number"}


def label_words(label: str) -> list[str]:
    """As `predicate_words`, but a name in a spaced label keeps its capitals: "Hong Kong film rating"."""
    label = regex.sub(r"(?<=\w)\([sS]\)|(?<=\()[ _]|[ _](?=\))", "", label)
    return spelt_out(_cased(label))


def spelt_out(words: list[str]) -> list[str]:
    """With the usual abbreviations of column names in full."""
    return [part for word in words for part in regex.sub(r"\p{L}+\.?$|\p{L}+(?=\))", _in_full, word).split(" ")]


def _in_full(word: regex.Match[str]) -> str:
    return paired("labels", "short").get(word[0].lower(), word[0])


def _cased(label: str) -> list[str]:
    words, typed = list(predicate_words(label)), regex.split("[ _]", label)
    if len(typed) != len(words) or label[0].islower() or not (label.isupper() or " " in label):
        return words
    if label.isupper():
        return [regex.sub(r"\p{L}+(?:['’]S\b)?", lambda word: _unshouted(word[0]), own) for own in typed]
    is_title = all(word[0].isupper() for word in typed if word not in PREPOSITIONS | ARTICLES)
    return [
        word if is_word(word) and (is_title or not (index or typed[1][0].isupper())) else own
        for index, (word, own) in enumerate(zip(words, typed, strict=True))
    ]


def _unshouted(word: str) -> str:
    """A word of a label that is all in capitals: "score", "Scottish", "GDP"."""
    low, known = word.lower(), tagged("nouns")["number"] | tagged("nouns")["unit"] | FUNCTION_WORDS | {"per"}
    if len(set(word)) == 1:
        return word
    if low in known or is_word(low.removesuffix("'s").removesuffix("’s")):
        return low
    if is_word(word.title()) or word.title() in tagged("names")["country"]:
        return word.title()
    return word if len(word) < 5 else low


def flag_frame(words: list[str], *, is_spelt_out: bool) -> str | None:
    """The verb phrase that a true value states. A 0 or an F is a flag only under a label such as "is open"."""
    first, last, phrase = words[0], words[-1], " ".join(words)
    if last in PREPOSITIONS | ARTICLES or not _PLAIN_LABEL.fullmatch(phrase):
        return None
    rest = " ".join(words[1:])
    if first in AUXILIARIES and rest:
        is_noun = first in BE and nouns.class_of(rest) and not lemmas(last, "adj")
        return f"{first} {nouns.with_article(rest) if is_noun else rest}"
    if not is_spelt_out:
        return None
    if (first in HAVE or is_present_verb(first)) and rest:
        return f"{first} {nouns.with_article(rest) if nouns.is_countable(rest) else rest}"
    is_participle = not rest and last in tagged("verbs")["state"] | tagged("verbs")["event"]
    is_adjective = lemmas(last, "adj") and not lemmas(last, "noun") and not (rest and is_form(last, "participle"))
    return f"is {phrase}" if is_participle or is_adjective else None


def frames(words: list[str], kind: str) -> list[str]:
    """Wordings for a value of this kind, best first. None unless the label can be read in just one way."""
    value, is_amount = _VALUES.get(kind, "other"), kind in ("count", "amount")
    if kind == "flag" or len(words) > _LONGEST_LABEL or not _PLAIN_LABEL.fullmatch(" ".join(words).replace("#", "n")):
        return []
    words = ["number" if word == "#" or [word] == words[-1:] == ["no"] else word for word in words]
    if (is_amount or kind == "year") and (measure := _measure_frame(" ".join(words), is_bare=kind != "amount")):
        return [measure]
    if (own := _with_own_subject(words, value)) is not None:
        return own
    text, is_verb = read_label(tuple(words), value)
    if is_verb:
        return _verb_frames(text.split(" "), words, value)
    if phrase := _verb_with_noun(words, value):
        return [phrase]
    return _noun_frames(text.split(" "), value, is_amount)


def restriction_frame(words: list[str]) -> tuple[str, str] | None:
    """The wording and the quantifier of a label such as "eats only" or "has topping at least 3"."""
    if not (match := _RESTRICTION.fullmatch(" ".join(words))):
        return None
    text, is_verb = read_label(tuple(match[1].split(" ")), "other")
    if is_verb or (is_present_verb(words[0]) and words[0] not in HAVE):
        return text, match[2]
    is_noun = words[0] in HAVE or (nouns.is_noun_phrase(text) and not nouns.is_plural(text))
    return (f"has {{o}} as {nouns.with_article(nouns.singular(text))}", match[2]) if is_noun else None


def _measure_frame(label: str, *, is_bare: bool) -> str | None:
    """For a label that ends in its unit or its year. An amount that is no bare number has a unit of its own."""
    match = _NOTED.fullmatch(label)
    if not match or read_label(tuple(match[1].split(" ")), "number").is_verb:
        return None
    noun, note = match[1].removeprefix("has "), match[2]
    if note == "%" and is_bare and nouns.is_adjective(noun):
        return f"is {{o}}% {noun}"
    if not nouns.is_noun_phrase(noun) or names_code(noun.split(" ")):
        return None
    is_counted = nouns.is_plural(noun) and noun not in tagged("labels")["sum"]
    if regex.fullmatch(r"(?:1[5-9]|20[0-2])\d\d?(?: census)?", note):
        amount, tail = "{o}", f" in {'the ' * (' ' in note)}{note}"
    elif note in ("millions", "million", "thousands", "billions"):
        amount, tail = f"{{o}} {note.removesuffix('s')}" if is_bare else "{o}", ""
    elif amounts.is_unit(note):
        amount, tail, is_counted = "{o}" + (" " * (note != "%") + note.replace("usd", "USD")) * is_bare, "", False
    else:
        return None
    phrase = f"{amount} {noun}" if is_counted else f"{nouns.with_article(noun)} of {amount}"
    return f"{'had' if tail else 'has'} {phrase}{tail}"


def is_relation(label: str) -> bool:
    """Whether it is a verb that could relate two numbers, as "knows" could and "scored" could not."""
    text, is_verb = read_label(tuple(label.split(" ")), "other")
    return is_verb and (not is_past(text) or text.rpartition(" ")[2] in PREPOSITIONS)


def column_noun(label: str) -> str | None:
    """The label, if it reads only as a noun."""
    text, is_verb = read_label(tuple(label.split(" ")), "other")
    is_plain = _PLAIN_LABEL.fullmatch(text) and text.split(" ")[-1] not in PREPOSITIONS
    return (
        text
        if is_plain and not is_verb and nouns.is_noun_phrase(text) and not is_form(text.split(" ")[0], "past")
        else None
    )


def _with_own_subject(words: list[str], value: Value) -> list[str] | None:
    """For a label that opens with a preposition, or with a noun that is not its value's. None for any other."""
    first, last, lead = words[0], words[-1], words[:-1]
    if first in ("from", "in", "on", "at") and len(words) > 2 and _is_noun_phrase(words[1:]) and value == "other":
        return [f"is {first} the {' '.join(words[1:])}"]
    if words == ["of"] or (first not in AUXILIARIES and BE.intersection(words)):
        return []  # "statement is subject of"
    is_verbal = is_present_verb(first) or first in tagged("verbs")["state"] | tagged("verbs")["event"]
    if not lead or is_verbal or first in FUNCTION_WORDS or not _is_noun_phrase(words[:1]):
        return None
    if last not in PREPOSITIONS - {"of"}:
        return None
    noun = " ".join(lead)
    if is_form(lead[-1], "participle") and not lemmas(lead[-1], "noun") and len(lead) > 1:
        return []  # "surface played on"
    if not _is_noun_phrase(lead) or value != "other":
        return None
    if _ADJECTIVE.fullmatch(lead[-1]) and (lemmas(lead[-1], "adj") or not is_word(lead[-1])):
        return [f"is {noun} {last}"]
    if nouns.class_of(noun) == "person" or (lead[-1] in tagged("labels")["one of many"] and not verb(lead[-1])):
        return [f"is {nouns.with_article(noun)} {last}"]
    # "lyrics by" is something that the subject has, but "a painting by" may be what it is.
    is_had = (nouns.is_mass(noun) or nouns.is_plural(noun)) and (len(lead) > 1 or last == "by")
    is_had |= last == "with" and noun.endswith(("ship", "ment", "tion", "ance"))
    return [f"has {nouns.with_article(noun)} {last}"] if is_had else None


def names_amount(words: list[str]) -> bool:
    """Whether a number under this label is surely an amount, and no year or code."""
    is_counted = counted_noun(words) is not None or "total" in words
    is_time = nouns.singular(words[-1]) in tagged("labels")["time"]
    return is_counted or (nouns.is_plural(" ".join(words)) and not names_code(words) and not is_time)


def names_time(words: list[str]) -> bool:
    return not {"date", "year"}.isdisjoint(words) and "per" not in words


def is_dated(words: list[str]) -> bool:
    """Whether a value such as "c. 1900" under this label tells when."""
    return "date" in words or not tagged("labels")["dated"].isdisjoint(words)


def names_code(words: list[str]) -> bool:
    return nouns.singular(words[-1].lower()) in tagged("labels")["code"]


def equivalent_labels(label: str) -> list[tuple[str, bool]]:
    """Shorter labels that say the same, each with whether it is a noun: "capital" for "has capitals"."""
    first, _, rest = label.partition(" ")
    if first == "is" and rest:
        return [(rest, False)] if rest.rpartition(" ")[2] in PREPOSITIONS else []
    text, is_verb = read_label(tuple(label.split(" ")), "other")
    if is_verb or first == "had" or (text == label and is_form(text, "present") and not _is_noun_first(text)):
        return []
    # "has friends" is not the verb "friends", nor "has completed" the bare "completed".
    is_noun = text == label or not is_verb_phrase(text) or _is_noun_first(text)
    others = [text] * is_noun + [nouns.singular(text)] * is_noun
    return [(other, True) for other in dict.fromkeys(others) if other != label]


def is_state(phrase: str) -> bool:
    return phrase.startswith("is ")


def _verb_frames(phrase: list[str], words: list[str], value: Value) -> list[str]:
    head, last = main_word(words), phrase[-1]
    if last in ("a", "an"):
        return [" ".join([*phrase[:-1], "{a:o}"])]
    if last in ("in", "on", "at") and (value == "day" or (value == "year" and last != "at")):
        phrase = [*phrase[:-1], "{when:o}"]
    is_adjective = head in tagged("verbs")["state"] and lemmas(head, "adj") and value == "other"
    if words == [head] and (is_adjective or is_form(head, "gerund")):
        return []  # "related", "regulating"
    noun = " ".join(phrase[1:-1])
    has_bare_noun = bool(noun) and last in PREPOSITIONS and _is_noun_phrase(phrase[1:-1])
    if has_bare_noun and noun not in tagged("labels")["bare"]:
        if phrase[0] not in BE:
            phrase = [phrase[0], f"the {noun}" if last == "of" else nouns.with_article(noun), last]
        elif not lemmas(phrase[-2], "adj") or nouns.class_of(noun):
            # A "spokesperson for" is one, but a "head office in" is something that the subject has.
            if words[0] not in BE and last not in ("for", "to"):
                return []
            phrase = [phrase[0], nouns.with_article(noun), last]
    elif last not in PREPOSITIONS | {"{when:o}"} and phrase[1:] and (phrase[0] in BE or head not in HAVE | {last}):
        return list(filter(None, [_with_named_value(phrase, value)]))
    return [" ".join(phrase)]


def _is_noun_phrase(words: list[str]) -> bool:
    is_noun = bool(lemmas(words[-1], "noun")) or not is_word(words[-1])
    is_verbal = is_form(words[-1], "participle") and not is_form(words[-1], "base")
    return is_noun and not is_verbal and (PREPOSITIONS | ARTICLES | {"not", "been"}).isdisjoint(words)


def _with_named_value(phrase: list[str], value: Value) -> str | None:
    """ "is located on astronomical body" names its value's class: "is located on the astronomical body Mars"."""
    start = max((i + 1 for i, word in enumerate(phrase) if word in (PREPOSITIONS | ARTICLES) - {"of"}), default=0)
    if not start and phrase[0] in AUXILIARIES:
        # "is called" and "can eat" lead to their value, but "is author" does not.
        return " ".join(phrase) if verb(phrase[-1]) and not (phrase[0] in BE and _is_noun_phrase(phrase[1:])) else None
    start = start or phrase.index(main_word(phrase)) + 1 + (phrase[0] in HAVE)
    lead, noun = [word for word in phrase[:start] if word not in ARTICLES], phrase[start:]
    if not noun or "of" in (noun[0], noun[-1]) or not _is_noun_phrase([word for word in noun if word != "of"]):
        return " ".join(phrase)
    if value in ("day", "year") and lead[-1] in ("in", "on", "at") and noun[-1] in tagged("labels")["time"]:
        return " ".join([*lead[:-1], "{when:o}"])
    if value in ("day", "year"):
        return " ".join([*phrase, "{when:o}"]) if is_past(" ".join(phrase)) and lead[-1] in PREPOSITIONS else None
    return None if value == "number" else " ".join([*lead, "the", nouns.singular(" ".join(noun))])


def _verb_with_noun(words: list[str], value: Value) -> str | None:
    """For a label that has a verb and ends in a noun: "serves cuisine", "used in war", "enacted date"."""
    head, lists = main_word(words), tagged("verbs")
    rest = words[words.index(head) + 1 :]
    if not rest or rest[0] == "of" or (value == "number" and is_form(rest[-1], "participle")):
        return None
    if value in ("day", "year") and head in tagged("labels")["active"] and rest[-1] not in tagged("labels")["time"]:
        return " ".join([*words, "{when:o}"])
    if value in ("day", "year") and len(words) == 2:
        for event, time in (words, words[::-1]):
            participle = noun_variants(event)[3] or ""
            event = participle if participle in tagged("labels")["dated"] else event
            if time in tagged("labels")["time"] and event in tagged("labels")["dated"] | lists["event"]:
                return " ".join([*(verb_phrase([event, "in"], value) or [])[:-1], "{when:o}"])
    is_perfect = head in HAVE and is_form(rest[0], "participle") and rest[0] not in lists["state"] | lists["event"]
    if (is_perfect and not lemmas(rest[0], "adj")) or (head not in HAVE and is_present_verb(head)):
        return _with_named_value(words, value)
    end = words.index(head) + 2
    is_verbal = head in lists["state"] | lists["event"] or (is_word(head) and not lemmas(head, "noun"))
    if rest[0] in PREPOSITIONS and len(rest) > 1 and is_verbal:
        lead = verb_phrase(words[:end], value)
        return lead and _with_named_value([*lead, *words[end:]], value) or None
    is_active = is_form(head, "past") and not is_form(head, "participle") and not lemmas(head, "noun")
    return _with_named_value(words, value) if is_active else None


def _noun_frames(words: list[str], value: Value, is_amount: bool) -> list[str]:
    if words[-2:-1] == ["name"] and words[-1].istitle() and lemmas(words[-1], "adj"):
        words = [words[-1], *words[:-1]]  # "station name English"
    noun, last = " ".join(words), words[-1]
    if words[-2:] == ["as", "of"] and len(words) > 2:
        return [f"the {' '.join(words[:-2])} of {{s}} is given as of {{o}}"]
    head = nouns.head(noun)
    is_noun = (
        lemmas(head, "noun") or lemmas(head.removesuffix("s"), "noun") or not is_word(head) or is_form(head, "gerund")
    )
    if not is_noun or {words[0], last} & PREPOSITIONS or AUXILIARIES.intersection(words) or is_negative(noun):
        return []
    if is_amount and head in tagged("labels")["sum"] and not counted_noun(words):
        return [f"has {noun} of"]
    things = counted_noun(words) or (noun if nouns.is_plural(noun) and not names_code(words) else None)
    if things and value in ("number", "year"):
        return [f"has {{o}} {things}", f"the number of {things}"]
    if len(words) == 1 and is_form(noun, "present") and lemmas(noun, "verb") and not _is_noun_first(noun):
        return []  # "The guards of A are B" and "A guards B" are opposites.
    if len(words) > 1 and head != last and words[-2] == head and is_form(last, "participle") and value == "other":
        return [f"the {noun} by {{s}} {'are' if nouns.is_plural(noun) else 'is'} {{o}}"]
    if last in tagged("labels")["identifier"] and len(words) > 1:
        return [f"has the {noun}", f"the {noun}"]
    is_measured = is_amount and not nouns.is_plural(noun) and not {"of", "("} & {*words, *noun}
    is_measured = (is_measured and not names_code(words)) or (len(words) > 1 and last in tagged("labels")["grade"])
    return [f"has {nouns.indefinite_article(noun)} {noun} of", f"the {noun}"] if is_measured else [f"the {noun}"]


def _is_noun_first(word: str) -> bool:
    return nouns.singular(word) in tagged("verbs")["noun"] or nouns.class_of(nouns.singular(word)) is not None


def is_verb_template(template: str) -> bool:
    """Whether it is a subject and a verb phrase, which can share a subject with another."""
    return template.startswith("{s} ") and template.count("{s}") == 1 and is_verb_phrase(template[4:])
