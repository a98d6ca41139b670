"""How an entity or a value is written at one place in a text."""

from collections.abc import Iterable

from graphwriter.codec.mentions import whole_mention
from graphwriter.english import dates, names, nouns, syntax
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
            described = syntax.definite(f"{entity.qualifier} {entity.name}")
            return described if article else f"{entity.name} ({entity.qualifier})"
        if entity.short_name and not is_first:
            return entity.short_name
        is_plain = entity.is_person or "work" in entity.classes or entity.is_exact
        return (
            syntax.definite(entity.name) if article and not is_plain and names.takes_the(entity.name) else entity.name
        )

    def subject(self, entity: Entity) -> str:
        """A common noun takes an article: "a dog"."""
        name = self.name(entity)
        is_common = name == entity.name and name.islower() and name.replace(" ", "").isalpha() and not entity.is_exact
        return nouns.with_article(name) if is_common and nouns.is_countable(name) else name

    def filled(self, fact: Fact, template: Template) -> str:
        """The template's words with the fact's values in its slot."""
        _, before, slot, after = template
        if not slot:
            return before
        article = slot == "o" and syntax.allows_article(before, after)
        items = [self._value(fact, *pair, article) for pair in zip(fact.values, fact.objects, strict=True)]
        if slot == "when:o":
            items = syntax.with_prepositions(items, ["day" in value.kinds for value in fact.values])
        elif slot == "a:o":
            items = syntax.with_articles(items, after, are_one=fact.wording.topic == "identity")
        listed = syntax.join_list(items, negative=fact.wording.negative)
        return syntax.fit_around(before, listed, after, is_list=len(items) > 1)

    def _value(self, fact: Fact, value: Value, entity: Entity, article: bool) -> str:
        wording, text = fact.wording, value.text
        if "day" in value.kinds:
            exact = dates.read_date(text).exact  # type: ignore[union-attr]
            is_typed = self.date_format == "as-typed" or exact is None
            return text if is_typed else dates.spell_date(exact, month_first=self.date_format == "month-first")  # type: ignore[arg-type]
        if "amount" in value.kinds:
            text = whole_mention(text).text
            return dates.group_digits(text) if wording.grouped else text
        if "name" not in value.kinds or entity.is_exact:
            return text
        if wording.topic in ("name", "record"):
            # It is quoted as a string, and is no mention of whatever bears it.
            return (
                text if wording.topic == "record" and entity.name.count(" ") == 1 else names.without_underscores(text)
            )
        name = self.name(entity, article=article and wording.object != "term")
        rest, _, last = name.rpartition(" ")
        if rest and wording.drops and last.lower() == wording.drops:
            name = rest
        return nouns.as_common_noun(name) if wording.object == "term" and not entity.is_homonym else name
