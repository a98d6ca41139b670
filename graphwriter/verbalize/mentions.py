"""How an entity or a value is written at one place in a text."""

from collections.abc import Iterable

from graphwriter.codec.mentions import whole_mention
from graphwriter.english import dates, names, nouns, syntax, verbs
from graphwriter.verbalize.entities import Entity
from graphwriter.verbalize.facts import Fact
from graphwriter.verbalize.values import Value
from graphwriter.verbalize.wording import Template


class Mentions:
    """Writes one candidate's mentions, in the order of its text.

    Attributes:
        introduced: The entities that have had their first, full mention.
    """

    def __init__(self, introduced: Iterable[Entity], date_format: str) -> None:
        self.introduced, self.date_format = set(introduced), date_format

    def name(self, entity: Entity, *, article: bool = True) -> str:
        is_first = entity not in self.introduced
        self.introduced.add(entity)
        if entity.qualifier and (is_first or entity.is_homonym):
            described = syntax.qualified(entity.name, entity.qualifier)
            return described if article else f"{entity.name} ({entity.qualifier})"
        if entity.short_name and not is_first:
            return entity.short_name
        if entity.is_person or entity.is_exact or not article:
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
        _, before, slot, after = template
        if not slot:
            return before
        article = slot == "o" and syntax.allows_article(before, after)
        if len(fact.objects) > 1:
            # A list has its names in full.
            self.introduced -= {each for each in fact.objects if each.is_person}
        items = [self._value(fact, *pair, article) for pair in zip(fact.values, fact.objects, strict=True)]
        wording = fact.wording
        is_quoted = wording.object in ("term", "food") or wording.topic in ("name", "record")
        if article and template.kind != "clause" and wording.source in ("table", "label") and not is_quoted:
            in_general = fact.subject.is_kind and not verbs.is_possession(before)
            items = [_as_kind(*pair, in_general=in_general) for pair in zip(items, fact.objects, strict=True)]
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
        if "day" in value.kinds:
            return dates.in_format(text, self.date_format)
        if "amount" in value.kinds:
            text = whole_mention(text).text
            return dates.group_digits(text) if wording.grouped else text
        if "name" not in value.kinds or entity.is_exact:
            return text
        if wording.topic in ("name", "record"):
            # It is quoted as a string, and is no mention of whatever bears it.
            return text if wording.topic == "record" and text.count("_") == 1 else names.without_underscores(text)
        name = self.name(entity, article=article and wording.object != "term")
        suffix = wording.drops[1:] if wording.drops.startswith("-") else f" {wording.drops}"
        if name.endswith(suffix):
            name = name[: -len(suffix)]
        return nouns.as_common_noun(name) if wording.object == "term" and not entity.is_homonym else name


def _as_kind(mention: str, entity: Entity, *, in_general: bool = False) -> str:
    """A common noun with its article, or in the plural where the graph relates kinds of thing."""
    is_plain = mention == entity.name and not entity.is_exact and entity.classes.isdisjoint(("work", "country"))
    if not is_plain or not names.is_common_noun(mention) or (not mention.islower() and "place" in entity.classes):
        return mention
    return nouns.as_all(mention) if in_general and entity.is_kind else nouns.as_any_one(mention, is_kind=entity.is_kind)
