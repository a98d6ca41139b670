"""One fact as a clause, with the phrases and the relative clause that may hang on its value."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from graphwriter.english import names, nouns, syntax, verbs
from graphwriter.verbalize.entities import Entity
from graphwriter.verbalize.facts import Fact
from graphwriter.verbalize.mentions import Mentions
from graphwriter.verbalize.pacing import LONG_LIST, MOST_CLAUSES
from graphwriter.verbalize.planning import Passage
from graphwriter.verbalize.reference import Focus
from graphwriter.verbalize.wording import Template

Choose = Callable[[Hashable, int, float], int]
"""Given a choice's name, its number of options and the cost of each step away from the first, returns an option."""

# The costs of departing from the grammar's preference.
WORDING, BREAK, FORM, ORDER, ATTACHMENT = 1.0, 1.0, 1.0, 1.5, 2.0


@dataclass(frozen=True)
class Style:
    """max_length: A bound on a sentence in tokens, a name being one. A single fact may pass it."""

    is_english: bool = True
    date_format: str = "day-first"
    max_length: int | None = None


class Phrasing:
    """Takes facts from a passage as it writes their clauses."""

    def __init__(self, passage: Passage, style: Style, choose: Choose) -> None:
        self._choose, self._style, self._shared = choose, style, passage.shared
        self._mentions, self._focus = Mentions(passage.introduced, style.date_format), Focus()
        self._pending = {subject: list(facts) for subject, facts in passage.facts.items()}
        self._templates: dict[Fact, Template] = {}
        # Facts of gender that a pronoun is to state.
        self._genders: dict[Entity, Fact] = {}
        # What the sentence in hand states.
        self._stated: list[Fact] = []

    def _take(self, fact: Fact) -> Template:
        self._pending[fact.subject].remove(fact)
        self._stated.append(fact)
        return self._templates[fact]

    def _has_room(self, fact: Fact) -> bool:
        if self._style.max_length is None:
            return True
        templates = [(each, self._templates[each]) for each in (*self._stated, fact)]
        size = sum(len(f"{t.before} {t.after}".split()) + 2 * len(f.values + f.subjects) + 3 for f, t in templates)
        return size <= self._style.max_length

    def _may_follow(self, fact: Fact, clause: str) -> bool:
        """Whether "and" can join the fact to the clause just written, and add nothing."""
        last, template = self._stated[-1], fact.inflected(self._templates[fact])
        # "took the drug and died" says more than its two facts.
        is_end = fact.wording.ends != last.wording.ends or (fact.wording.ends and fact.wording.topic == "death")
        if is_end and last.wording.event not in fact.wording.follows:
            return False
        if template.kind == "verb" and verbs.reads_as_passive(template.before, after=clause):
            return False
        # A period would be read as that of both.
        if fact.tense and not last.tense and verbs.is_past(clause) == fact.is_past:
            return False
        is_long = max(len(fact.values), len(last.values)) > LONG_LIST
        return not (is_long or last.wording.negative or fact.templates == last.templates)

    def _verb_phrase(self, fact: Fact, *, is_last: bool = True) -> str:
        template = self._take(fact)
        self._focus.note(fact)
        phrase = self._mentions.filled(fact, fact.inflected(template))
        last = self._stated[-2:][0]
        if last.wording.event in fact.wording.follows and last.objects == fact.objects and not self._rider(fact):
            phrase = syntax.with_there(phrase, fact.inflected(template).before)
        while True:
            if place := self._enclosing_place(fact, template):
                phrase += place
            guest, following = next(iter(self._guests(fact, template)), (None, template))
            if guest is None or (not place and self._choose(("phrase", guest), 2, ATTACHMENT)):
                return phrase + ("" if place or not is_last else self._rider_clause(fact, template))
            # "Ithaca, New York" needs no "in New York".
            ends_with_it = (
                f", {fact.values[-1].text}".endswith(f", {guest.values[0].text}") and not guest.objects[0].namesakes
            )
            is_said = ends_with_it and not guest.several and syntax.is_containment(following)
            self._take(guest)
            self._focus.note(guest)
            if not is_said:
                phrase = syntax.attached(phrase, self._mentions.filled(guest, following))
            fact, template = guest, following

    def _guests(self, host: Fact, template: Template) -> list[tuple[Fact, Template]]:
        """The facts that can follow the host's value as a phrase: "born in A on D", "a city in France"."""
        others = [
            fact for fact in self._pending[host.subject] if fact.wording.after and fact.wording is not host.wording
        ]
        is_opening = template.slot == "a:o" and host.is_opening
        if not others or template.kind != "verb" or len(host.subjects) > 1 or (host.several and not is_opening):
            return []
        if host.wording.is_tie_to_country and host.is_past and not host.subject.ended:
            return []  # What still holds would share its past tense.
        if is_opening and any(names.has_preposition(value.text) for value in host.values):
            return []
        events = [host.wording.event or ""]
        if is_opening:
            classes = nouns.lineage(nouns.class_of(host.values[-1].text)) or sorted(host.subject.classes) or ["entity"]
            events += [nouns.with_article(name) for name in classes]
        guests = [
            (fact, fact.wording.after[event])
            for fact in others
            for event in events
            if event in fact.wording.after and self._has_room(fact)
        ]
        # One value a role, and one verb a phrase.
        said = {fact.wording for fact in self._stated}
        if is_opening:
            # One that another can follow goes first: "a film from Sweden directed by".
            followed = {event for fact, _ in guests for event in fact.wording.after}
            guests.sort(key=lambda guest: guest[0].several or guest[0].wording.event not in followed)
        return [
            (fact, phrase)
            for fact, phrase in guests
            if fact.wording not in said
            and (
                not fact.several or (len(fact.values) <= MOST_CLAUSES and (is_opening or fact.wording.object == "term"))
            )
        ]

    def _noun_clause(self, fact: Fact, owner: str | None, *, is_last: bool = True) -> str:
        """`owner` is a possessive. Without one the subject is named."""
        template, subject = self._take(fact), fact.subject
        is_one_of_many = (
            nouns.is_plural(template.before) and nouns.class_of(nouns.singular(template.before)) == "person"
        )
        is_open = fact.several or is_one_of_many or not fact.wording.single
        noun, verb = syntax.noun_parts(template.before, fact.conjugated, is_open=is_open)
        form = "possessive"
        if not owner:
            name = self._mentions.subject(subject)
            forms = ["of", "possessive"] if syntax.takes_possessive(name) else ["of"]
            forms.sort(reverse=subject.is_person or bool(self._pending[subject]))
            is_free = not (fact.several or fact.tense or fact.note or self._pending[subject])
            is_free = is_free and not self._rider(fact, template)
            is_role = not fact.wording.single or fact.wording.source == "learned" or fact.objects[0].is_person
            forms += ["value first"] * (is_free and is_role and not is_one_of_many)
            is_one = not nouns.is_plural(template.before) and not fact.values[0].text.endswith("s")
            if is_one and not (fact.wording.single or subject.is_person):
                forms.sort(key=lambda form: form != "value first")
            form, owner = forms[self._choose(("form", fact), len(forms), FORM)], syntax.possessive(name)
        self._focus.note(fact, noun_form=form)
        value = self._mentions.filled(fact, Template("noun", "", "o"))
        if form == "value first":
            is_plural = fact.objects[0].is_plural
            return syntax.value_first(value, template.before, name, fact.wording.single, is_plural, fact.is_past)
        lead = syntax.noun_of(noun, name) if form == "of" else f"{owner} {noun}"
        place = self._enclosing_place(fact, template)
        return f"{lead} {verb} {value}{place or (self._rider_clause(fact, template) if is_last else '')}"

    def _whole_clause(self, fact: Fact) -> str:
        template = fact.inflected(self._take(fact))
        self._focus.lose()
        name = self._mentions.name(fact.subject, article=syntax.allows_article_at(template.before + template.after))
        before, after = (part.replace("{s}", name) for part in (template.before, template.after))
        return self._mentions.filled(fact, template._replace(before=before, after=after))

    def _rider(self, fact: Fact, template: Template | None = None) -> list[Fact]:
        """The facts of this fact's value, if a clause may hang on that value."""
        if (
            not (fact.named and self._pending.get(fact.named[0]))
            or fact.several
            or fact.tense
            or fact.wording.negative
            or fact.wording.quantifier
            or fact.wording.topic in ("name", "record")
        ):
            return []
        value, template = fact.named[0], template or self._templates[fact]
        is_at_end = template.kind == "noun" or (template.kind, template.slot, template.after) == ("verb", "o", "")
        is_at_end |= (template.kind, template.slot, template.after) == ("verb", "when:o", "")
        is_free = value not in self._shared and value is not fact.subject and value not in self._genders
        is_single = not names.has_preposition(value.name) and (", " not in value.name or bool(value.short_name))
        return self._pending[value] if is_at_end and is_free and is_single else []

    def _can_bear(self, entity: Entity, fact: Fact) -> bool:
        """Whether this fact can be a relative clause on its subject's name."""
        kind = self._templates[fact].kind
        is_known = kind == "noun" or (kind == "verb" and bool(entity.classes) and not entity.is_time)
        return is_known and len(fact.subjects) == 1 and not names.has_preposition(entity.name) and self._has_room(fact)

    def _enclosing_place(self, fact: Fact, template: Template) -> str:
        """ ", England" after "London", where the graph says that the one is in the other."""
        for inner in self._rider(fact, template):
            phrase = inner.wording.after.get(nouns.with_article("place")) if "place" in inner.subject.classes else None
            phrase = inner.wording.after.get(f"value of {fact.wording.event}", phrase)
            is_within = phrase and syntax.is_containment(phrase) and ", " not in inner.subject.name
            is_plain = (
                not inner.several and inner.named and ", " not in inner.named[0].name and inner.named != fact.named
            )
            if (
                is_within
                and is_plain
                and not inner.named[0].namesakes
                and self._has_room(inner)
                and not self._choose(("comma", inner), 2, FORM)
            ):
                self._take(inner)
                self._focus.note(inner)
                return syntax.attached("", ", " + self._mentions.name(inner.named[0], article=False))
        return ""

    def _rider_clause(self, fact: Fact, template: Template) -> str:
        """A relative clause or an apposition on the value just named. It ends the sentence."""
        facts = self._rider(fact, template)
        if not facts or not self._can_bear(facts[0].subject, facts[0]) or len(self._stated) > MOST_CLAUSES:
            return ""
        count = len(facts) - len(self._guests(facts[0], self._templates[facts[0]])[:1])
        is_short = count <= MOST_CLAUSES - facts[0].subject.is_row and len(facts[0].values) <= MOST_CLAUSES
        if bool(self._choose(("rider", fact), 2, BREAK)) == is_short:
            return ""
        self._focus.lose()
        first = facts[0]
        clauses = [self._relative_clause(first, is_last=count == 1)]
        # Without a comma before it, "and" continues the clause on the value.
        is_plain = (
            count > 1
            and facts
            and " and " not in clauses[0]
            and "," not in clauses[0]
            and syntax.is_relative(clauses[0])
        )
        if is_plain and self._can_bear(first.subject, facts[0]) and self._may_follow(facts[0], clauses[0]):
            is_shared = self._templates[first].kind == self._templates[facts[0]].kind == "verb"
            write = self._verb_phrase if is_shared else self._relative_clause
            clauses.append(write(facts[0], is_last=False))
        return ", " + syntax.join_clauses(syntax.without_repeated_relative(clauses), is_heavy=False)

    def _relative_clause(self, fact: Fact, *, is_last: bool) -> str:
        if self._templates[fact].kind == "noun":
            if fact.subject.is_row:
                return self._noun_clause(fact, syntax.row_relative(is_time=fact.subject.is_time), is_last=is_last)
            is_where = "place" in fact.subject.classes and not self._choose(("where", fact.subject), 2, FORM)
            return self._noun_clause(fact, syntax.WHERE if is_where else syntax.WHOSE, is_last=is_last)
        phrase = self._verb_phrase(fact, is_last=is_last)
        apposition = syntax.apposition(phrase) if fact.is_opening else None
        return apposition or f"{syntax.relative_pronoun(is_person=fact.subject.is_person)} {phrase}"
