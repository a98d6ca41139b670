"""Numbers in words: their separators, units, ordinals and quantifiers."""

import regex

from graphwriter.english import nouns
from graphwriter.english.wordlists import tagged

_NUMBER = regex.compile(r"^([-+−]?\p{Sc}?)([1-9][0-9]*)(?=(?:\.[0-9]+)?(?: |$))")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()


def group_digits(amount: str, *, fewest: int = 5) -> str:
    """Thousands separators in an amount of `fewest` digits or more."""
    return _NUMBER.sub(lambda m: m[1] + regex.sub(r"\B(?=(?:...)+$)", "," * (len(m[2]) >= fewest), m[2]), amount)


def ordinal(number: int, *, in_words: bool = False) -> str:
    if in_words and number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    return f"{number}{'th' if 4 <= number % 100 <= 20 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _plural_unit(unit: str) -> str:
    """ "feet", "degrees Celsius", "metres per second". A symbol has no plural."""
    measure, per, rest = unit.partition(" per ")
    words, lists = measure.split(" "), tagged("nouns")
    places = [i for i, word in enumerate(words) if word.islower() and regex.fullmatch(r"[\p{L}-]{3,}", word)]
    for index in sorted(places, key=lambda i: words[i] in lists["unit"] and words[i] not in lists["fixed unit"])[-1:]:
        if words[index] not in lists["fixed unit"] and regex.search("[aeiou]", words[index]):
            words[index] = nouns.plural(words[index])
    return " ".join(words) + per + rest


def with_unit(amount: str, unit: str) -> str:
    return amount + " " * (unit not in ("", "%", "°")) + (unit if amount in ("1", "-1") else _plural_unit(unit))


def is_unit(text: str) -> bool:
    units = tagged("nouns")["unit"] | {"%", "per"}
    return all({word.rstrip("23"), nouns.singular(word)} & units for word in text.lower().split(" "))


def has_unit(before: str, after: str) -> bool:
    """Whether a wording's words give the unit of the amount between them."""
    return bool(regex.search(r"\p{Sc} ?$", before)) or is_unit(regex.split("[ ,.;)]", after.strip(" -"))[0])


def opens_with_unit(after: str, unit: str) -> bool:
    return bool(unit) and f"{after.strip()} ".startswith((f"{unit} ", f"{_plural_unit(unit)} "))


def quantified(kinds: list[str], quantifier: str) -> tuple[str, bool]:
    """Things of any of these kinds, with whether they are several: "only plants", "at least one stem or leaf"."""
    counted = {kind for kind in kinds if not (nouns.is_mass(kind) or nouns.is_adjective(kind))}
    if quantifier == "some":
        quantifier = "at least 1" if counted else "some" * all(map(nouns.is_mass, kinds))
    is_several = bool(counted) and not quantifier.endswith(" 1")
    # A capital may mark a name, which has no plural: "speaks only French".
    kinds = [
        nouns.plural(kind) if is_several and kind in counted and nouns.head(kind).islower() else kind for kind in kinds
    ]
    choice = " or ".join(filter(None, [", ".join(kinds[:-1]), kinds[-1]]))
    return f"{regex.sub(' 1$', ' one', quantifier)} {choice}".strip(), is_several
