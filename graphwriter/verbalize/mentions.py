"""How an entity or a value is written at one place in a text."""

from collections.abc import Iterable
from dataclasses import astuple, replace
from functools import lru_cache

from graphwriter.codec.mentions import whole_mention
from graphwriter.data.typed import Alternatives, Date, Period, Quantity
from graphwriter.english import amounts, dates, names, nouns, syntax, times, verbs
from graphwriter.english.wordlists import tagged
from graphwriter.verbalize.entities import Entity
from graphwriter.verbalize.facts import Fact
from graphwriter.verbalize.values import Value, years_of
from graphwriter.verbalize.wording import Template


class Mentions:
    """Writes one candidate's mentions, in the order of its text.

    Attributes:
        introduced: The entities that have had their first, full mention.
    """

    def __init__(self, introduced: Iterable[Entity], date_format: str) -> None:
        self.introduced, self.date_format = frozenset(introduced), date_format

    def name(self, entity: Entity, *, article: bool = True) -> str:
        is_first = entity not in self.introduced
        self.introduced |= {entity}
        if entity.namesakes and (entity.rank > 1 or entity.namesakes[1] in self.introduced):
            follows_first = entity.namesakes[0] in self.introduced
            return syntax.namesake(entity.name, entity.rank, is_first, follows_first, article=article)
        if names.is_prose(entity.name):
            return syntax.quoted(entity.name)
        if entity.is_row:
            return dates.in_format(entity.name, self.date_format)
        if entity.qualifier and (is_first or entity.is_homonym):
            described = syntax.qualified(entity.name, entity.qualifier)
            return described if article else f"{entity.name} ({entity.qualifier})"
        if entity.short_name and not is_first and self.introduced.isdisjoint(entity.relatives):
            return entity.short_name
        if entity.is_person or entity.is_exact or entity.is_firm or not article:
            return entity.name
        takes_the = names.takes_the(entity.name, is_title="work" in entity.classes)
        takes_the |= "team" in entity.classes and names.is_plural_team(entity.name)
        return syntax.definite(entity.name) if takes_the else entity.name

    def subject(self, entity: Entity) -> str:
        """A common noun takes an article: "a dog"."""
        name = self.name(entity)
        name = _as_kind(name, entity) if name.islower() else name
        return name + syntax.SOFT_COMMA * names.has_apposition(name)

    def filled(self, fact: Fact, template: Template) -> str:
        """The template's words with the fact's values in its slot."""
        text, self.introduced = _filled(fact, template, self.introduced, self.date_format)
        return text

    def _fill(self, fact: Fact, template: Template) -> str:
        if not fact.tense:
            return self._listed(fact, template) + f" ({fact.note})" * bool(fact.note)
        is_perfect = template.kind != "verb" or not verbs.is_modal(template.before)
        is_perfect &= fact.tense == "perfect" and not fact.is_past and not template.is_past
        parts = []
        for value, entity in zip(fact.values, fact.objects, strict=True):
            when = syntax.join_list([self._period(period, goes_on=is_perfect) for period in value.periods])
            parts.append(f"{self._listed(replace(fact, values=[value], objects=[entity]), template)} {when}")
            template = template._replace(before=syntax.repeated_words(template.before, is_name=value.is_name))
        joined = syntax.join_clauses(parts, is_heavy=len(parts) > 2, negative=fact.wording.negative)
        return joined + f" ({fact.note})" * bool(fact.note)

    def _period(self, period: Period, *, goes_on: bool) -> str:
        start, end = (self._date(date) if date else "" for date in (period.start, period.end))
        is_day = period.start is not None and period.start.precision == "day"
        return times.spell_period(start, end, is_day=is_day, goes_on=goes_on and not period.has_ended)

    def _date(self, date: Date) -> str:
        if self.date_format == "as-typed" and date.precision in ("day", "month") and date.year > 0:
            return _in_digits(date)
        return times.spell_time(*astuple(date), month_first=self.date_format == "month-first")

    def _listed(self, fact: Fact, template: Template) -> str:
        _, before, slot, after = template
        if not slot:
            return before
        if isinstance(fact.values[0].typed, Date) and slot == "o" and before.endswith((" in ", " on ")):
            before, slot = before[: -len("in ")], "when:o"
        if fact.wording.quantifier:
            kinds = [[nouns.as_common_noun(each.text) for each in value.items or [value]] for value in fact.values]
            items, after = syntax.restricted(kinds, fact.wording.quantifier, after)
            return before + syntax.join_list(items, negative=fact.wording.negative) + after
        article = slot == "o" and before != ", " and syntax.allows_article(before, after)
        if len(fact.objects) > 1:
            # A list has its names in full.
            self.introduced -= {each for each in fact.objects if each.is_person}
        # An amount leaves its unit to a wording that has it.
        values = [_without_unit(each) if amounts.opens_with_unit(after, each.unit) else each for each in fact.values]
        items = [self._value(fact, *pair, article) for pair in zip(values, fact.objects, strict=True)]
        wording = fact.wording
        if before.endswith('"') and after.startswith('"'):
            items, before, after = list(map(syntax.quoted, items)), before[:-1], after[1:]
        elif article and template.kind != "clause" and not any(value.typed for value in values):
            items = _with_determiners(fact, template, items)
        if slot == "when:o":
            items = syntax.with_prepositions(items, ["day" in value.kinds for value in fact.values])
        elif slot == "a:o":
            items = (
                [syntax.join_types(items, fact.subject.is_person)]
                if wording.is_type and not after
                else syntax.with_articles(items, after)
            )
        listed = syntax.join_list(items, negative=wording.negative)
        return syntax.fit_around(before, listed, after, is_list=len(items) > 1)

    def _value(self, fact: Fact, value: Value, entity: Entity, article: bool) -> str:
        wording, text = fact.wording, value.text
        if opening := next((each for each in wording.opening if text.startswith(each)), None):
            text = text.removeprefix(opening)
            entity = Entity(text, text, classes=entity.classes)
        if text.lower() in wording.words:
            return wording.words[text.lower()]
        if value.typed:
            return self._typed(fact, value, article)
        if entity.is_row and wording.if_object:
            return self.name(entity)
        if "day" in value.kinds:
            return dates.in_format(text, self.date_format)
        if value.kinds[:1] == ("year",) and dates.DECADE.fullmatch(text):
            return syntax.definite(text)
        if "amount" in value.kinds:
            text = whole_mention(text).text
            return amounts.group_digits(text) if wording.grouped else text
        if "name" in value.kinds and (parts := names.run_together(text)):
            return syntax.join_list(parts)
        if "name" not in value.kinds or (entity.is_exact and not entity.namesakes):
            return text
        if (wording.quoted and names.runs_into_sentence(text)) or (names.is_prose(text) and not entity.namesakes):
            return syntax.quoted(text)
        if wording.source == "last resort" and entity.is_kind:
            return names.without_underscores(text, is_concept=True)
        if wording.topic in ("name", "record"):
            # It is quoted as a string, and is no mention of whatever bears it.
            return text if wording.topic == "record" and text.count("_") == 1 else names.without_underscores(text)
        is_term = wording.object == "term"
        name = entity.name if is_term and entity.namesakes else self.name(entity, article=article and not is_term)
        suffix = wording.drops[1:] if wording.drops.startswith("-") else f" {wording.drops}"
        if name.endswith(suffix) and name.lower() not in tagged("nouns")["whole"]:
            name = name[: -len(suffix)]
        return nouns.as_common_noun(name) if is_term and not entity.is_homonym else name

    def _typed(self, fact: Fact, value: Value, article: bool) -> str:
        typed, wording = value.typed, fact.wording
        if isinstance(typed, Date):
            return self._date(typed)
        if isinstance(typed, Quantity):
            is_code = wording.topic == "record" or (wording.source == "phrases" and "grouped" in wording.entry)
            amount = typed.amount.removeprefix("+")
            if typed.unit or wording.grouped or not is_code:
                amount = amounts.group_digits(amount, fewest=4)
            return amounts.with_unit(amount, typed.unit)
        if value.items and (isinstance(typed, Alternatives) or "name" in value.kinds):
            items = [self._value(fact, each, Entity(each.text, each.text), article) for each in value.items]
            return syntax.join_list(items, negative=isinstance(typed, Alternatives))
        texts = [each.text for each in value.items or [value]]
        return ("; " if any("," in text for text in texts) else ", ").join(texts)


# The candidates of a passage say most of its facts alike.
@lru_cache(maxsize=1 << 8)
def _filled(
    fact: Fact, template: Template, introduced: frozenset[Entity], date_format: str
) -> tuple[str, frozenset[Entity]]:
    """`Mentions.filled`, and the entities that are introduced after it."""
    mentions = Mentions(introduced, date_format)
    return mentions._fill(fact, template), mentions.introduced


def _without_unit(value: Value) -> Value:
    return value._replace(typed=replace(value.typed, unit="")) if isinstance(value.typed, Quantity) else value


def _in_digits(date: Date) -> str:
    first, last = years_of(date)
    parts = {"day": (date.month, date.day), "month": (date.month,)}.get(date.precision, ())
    text = f"{first}–{last}" if first != last else "-".join([str(first), *(f"{part:02}" for part in parts)])
    return f"{text} ({date.calendar})" if date.calendar else text


def neutral_name(entity: Entity) -> str:
    """For a language whose grammar is not known."""
    return f"{entity.name} [{entity.rank}]" if entity.namesakes else entity.name


def neutral_value(value: Value, entity: Entity) -> str:
    if isinstance(value.typed, Date):
        return _in_digits(value.typed)
    if isinstance(value.typed, Quantity):
        return f"{value.typed.amount} {value.unit}".rstrip()
    separator = " / " if isinstance(value.typed, Alternatives) else "; "
    return separator.join(each.text for each in value.items) or (neutral_name(entity) if value.is_name else value.text)


def neutral_period(period: Period) -> str:
    """ "1990–1995", "2004–", "2010", or "2004–?" for one that has ended."""
    start, end = (_in_digits(date) if date else "" for date in (period.start, period.end))
    return start if start and start == end else f"{start or '?'}–{end or '?' * period.has_ended}"


def _with_determiners(fact: Fact, template: Template, items: list[str]) -> list[str]:
    """The common nouns among a fact's values, each with the article or the plural that it needs."""
    wording = fact.wording
    if wording.object == "term" and wording.topic in ("career", "life", "death") and template.kind == "verb":
        return list(map(nouns.as_term, items))
    is_quoted = wording.object in ("term", "food") or wording.topic in ("name", "record")
    if is_quoted or wording.source not in ("table", "label"):
        return items
    in_general = fact.subject.is_kind and not verbs.is_possession(template.before)
    return [_as_kind(*pair, in_general=in_general) for pair in zip(items, fact.objects, strict=True)]


def _as_kind(mention: str, entity: Entity, *, in_general: bool = False) -> str:
    """A common noun with its article, or in the plural where the graph relates kinds of thing."""
    is_plain = mention == entity.name and not entity.is_exact and entity.classes.isdisjoint(("work", "country"))
    if not is_plain or (not mention.islower() and "place" in entity.classes) or not names.is_common_noun(mention):
        return mention
    if "kind" in entity.classes and not in_general and nouns.is_never_mass(mention):
        # As the name of a class, "adult" is a noun.
        is_adjective = nouns.is_adjective(mention)
        return f"{nouns.indefinite_article(mention)} {mention}" if is_adjective else nouns.with_article(mention)
    return nouns.as_all(mention) if in_general and entity.is_kind else nouns.as_any_one(mention, is_kind=entity.is_kind)
