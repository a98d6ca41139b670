"""The ways to join facts that cannot change who did what. docs/faithfulness.md lists each with its conditions.

A `Draft` writes one text for a passage, and asks `choose` wherever the grammar allows several ways to go on.
Option 0 is the grammar's own preference.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from graphwriter.english import names, nouns, syntax, verbs
from graphwriter.verbalize.description import Sentence
from graphwriter.verbalize.entities import Entity
from graphwriter.verbalize.facts import Fact
from graphwriter.verbalize.mentions import Mentions
from graphwriter.verbalize.planning import Passage
from graphwriter.verbalize.reference import Focus
from graphwriter.verbalize.wording import Template

Choose = Callable[[Hashable, int, float], int]
"""Given a choice's name, its number of options and the cost of each step away from the first, returns an option."""

# The costs of departing from the grammar's preference.
_WORDING, _BREAK, _FORM, _ORDER, _ATTACHMENT = 1.0, 1.0, 1.0, 1.5, 2.0
_MOST_CLAUSES = 3
# What a participle may add to the type of a thing: "a film shot by".
_OPENING_TOPICS = ("creator", "birth", "origin", "place", "people")
# A sentence ends by preference once it holds this many values.
_FULL_SENTENCE = 5


@dataclass(frozen=True)
class Style:
    """max_length: A bound on a sentence in tokens, a name being one. A single fact may pass it."""

    is_english: bool = True
    date_format: str = "day-first"
    max_length: int | None = None


class Draft:
    def __init__(self, passage: Passage, style: Style, choose: Choose) -> None:
        self._choose, self._style, self._shared = choose, style, passage.shared
        self._mentions, self._focus = Mentions(passage.introduced, style.date_format), Focus()
        self._pending = {subject: list(facts) for subject, facts in passage.facts.items()}
        self._is_long = bool(passage.introduced) or max(map(len, passage.facts.values())) > _MOST_CLAUSES + 1
        self._templates: dict[Fact, Template] = {}
        # Facts of gender that a pronoun is to state.
        self._genders: dict[Entity, Fact] = {}
        # What the sentence in hand states.
        self._stated: list[Fact] = []
        for subject, facts in self._pending.items():
            self._arrange(subject, facts)

    def sentences(self) -> list[Sentence]:
        written = []
        for subject, facts in self._pending.items():
            while facts or subject in self._genders:
                if not facts:
                    facts.append(self._genders.pop(subject))
                    self._focus.lose()
                self._stated = []
                clause = self._sentence(subject, facts)
                keeps_case = subject.is_exact and clause.startswith(subject.name)
                triples = tuple(triple for fact in self._stated for triple in fact.triples)
                is_literal = self._stated[0].wording.source == "last resort"
                written.append(Sentence(syntax.as_sentence(clause, keeps_case=keeps_case), triples, is_literal))
        return written

    def _arrange(self, subject: Entity, facts: list[Fact]) -> None:
        """Choose the order and the templates of one subject's facts."""
        used: set[tuple[str, ...]] = set()
        is_alone = len(self._templates) + sum(map(len, self._pending.values())) == 1
        for fact in facts:
            options = [each for each in fact.templates if len(fact.subjects) == 1 or each.kind == "verb"]
            if not is_alone and fact.wording.source == "table":
                # The table has a noun after a verb only for a sentence of its own.
                options = [each for each in options if options[0].kind != "verb" or each.kind == "verb"]
            if not is_alone:
                # A verb joins most easily, and a whole clause not at all.
                is_varied = self._is_long or fact.wording.source == "table"
                is_joined = len(facts) > 1 and fact.wording.source == "learned"
                options.sort(
                    key=lambda each: (
                        each.kind == "clause",
                        is_varied and each.opening in used,
                        is_joined and each.kind != "verb",
                    )
                )
            self._templates[fact] = options[self._choose(("wording", fact), len(options), _WORDING)]
            used.add(self._templates[fact].opening)
        gender = next((fact for fact in facts if fact.wording.states == subject.gender and subject.gender), None)
        if gender and subject.is_person and len({fact.wording.order for fact in facts if fact is not gender}) > 1:
            facts.remove(gender)
            self._genders[subject] = gender
        if len(facts) <= _MOST_CLAUSES + 1:
            facts.sort(key=lambda fact: self._templates[fact].kind != "verb" or fact.wording.topic == "record")
            # A clause on a value ends its sentence, so the fact with that value goes last.
            facts.sort(key=lambda fact: (fact.wording.ends, fact.wording.order > 0 and bool(self._rider(fact))))
        for index in range(len(facts) - 1):
            first, second = facts[index].wording, facts[index + 1].wording
            is_free = first.topic not in ("identity", "birth") and second.topic not in ("death", "legacy", "record")
            if is_free and second.order - first.order < 0.3 and self._choose(("order", subject, index), 2, _ORDER):
                facts[index], facts[index + 1] = facts[index + 1], facts[index]
        facts.sort(key=lambda fact: fact.wording.negative)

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

    def _sentence(self, subject: Entity, facts: list[Fact]) -> str:
        fact = facts[0]
        kind = self._templates[fact].kind
        if kind == "clause":
            return self._whole_clause(fact)
        if len(fact.subjects) > 1:
            self._focus.lose()
            subjects = syntax.join_list([self._mentions.subject(each) for each in fact.subjects])
            return f"{subjects} {self._verb_phrase(fact)}"
        stand_in = self._stand_in(subject, possessive=kind == "noun")
        self._focus.begin(subject, stand_in)
        lead = stand_in
        if not lead and self._is_fronted(facts):
            lead = f"{syntax.fronted(self._verb_phrase(fact, is_last=False))} {self._mentions.subject(subject)}"
        elif not lead and self._is_aside(facts):
            lead, aside = self._mentions.subject(subject), self._relative_clause(fact, is_last=False)
            lead = syntax.attached(lead, f", {syntax.reduced(aside)}")
            kind = "verb"
        if kind == "noun":
            clauses = [self._noun_clause(fact, stand_in)]
        else:
            lead = lead or self._mentions.subject(subject)
            is_open = facts[0].is_opening and len(facts[0].values) <= _MOST_CLAUSES
            phrases = [self._verb_phrase(facts[0])]
            while self._joins(facts, "verb", phrases):
                is_open &= not (facts[0].tense or facts[0].wording.negative)
                is_open &= facts[0].wording.topic in (_OPENING_TOPICS if "thing" in subject.classes else ("birth",))
                phrase = self._verb_phrase(facts[0])
                fused = syntax.with_participle(phrases[0], phrase) if is_open else None
                phrases, is_open = [fused] if fused else [*phrases, phrase], bool(fused)
            is_heavy = any(" and " in phrase or ", " in phrase for phrase in phrases[:-1])
            clauses = [f"{lead} {syntax.join_clauses(verbs.without_shared_verb(phrases), is_heavy=is_heavy)}"]
            if len(phrases) > 1:
                return clauses[0]
        if (owner := self._focus.owner_in_sentence()) and self._joins(facts, "noun", clauses):
            self._note_pronoun(subject, owner)
            clauses.append(self._noun_clause(facts[0], owner))
        return syntax.join_clauses(clauses, is_heavy=" and " in clauses[0] or ", " in clauses[0])

    def _stand_in(self, subject: Entity, *, possessive: bool) -> str | None:
        """A pronoun or a noun for the subject of a new sentence, or None for its name."""
        states = {fact.wording.states for fact in self._pending[subject][:2]}
        if "family name" in states:
            # "Roe has the family name Roe" would say nothing.
            self._mentions.introduced.discard(subject)
        needs_pronoun = subject in self._genders or "family name" in states
        options = self._focus.stand_ins(subject, possessive=possessive, needs_pronoun=needs_pronoun)
        chosen = options[self._choose(("mention", self._pending[subject][0]), len(options), _ATTACHMENT)]
        self._note_pronoun(subject, chosen)
        return chosen

    def _note_pronoun(self, subject: Entity, word: str | None) -> None:
        if subject in self._genders and syntax.is_pronoun(word):
            self._stated.append(self._genders.pop(subject))

    def _is_fronted(self, facts: list[Fact]) -> bool:
        """Whether the first fact goes before a person's name, for variety: "Born in Oslo, Roe studied at"."""
        fact, template = facts[0], self._templates[facts[0]]
        if not fact.subject.is_person or fact.subject not in self._mentions.introduced or self._style.max_length:
            return False
        # Any other topic would read as a cause.
        is_background = fact.wording.topic in ("birth", "origin", "education") and len(fact.values) <= _MOST_CLAUSES
        has_main = len(facts) > 1 and self._templates[facts[1]].kind == "verb"
        has_main = has_main and not facts[1].wording.ends and facts[1].wording.topic != "life"
        is_plain = (
            template.kind == "verb" and not fact.tense and not self._guests(fact, template) and not self._rider(fact)
        )
        return is_background and has_main and is_plain and syntax.can_be_fronted(template.before)

    def _is_aside(self, facts: list[Fact]) -> bool:
        """Whether the first fact goes between the subject and its verb: "A, whose capital is B, lies in C"."""
        first, subject = facts[0], facts[0].subject
        if len(facts) < 2 or self._templates[facts[1]].kind != "verb" or not self._can_bear(subject, first):
            return False
        if first.wording.states in ("male", "female") and subject.is_person:
            return True
        if any(fact.wording.ends or len(fact.values) > 2 for fact in facts[:2]) or first.wording.order == 0:
            return False
        if self._style.max_length or first.tense or any(self._guests(first, self._templates[first])):
            return False
        prefers = self._templates[first].kind == "noun" and not (subject.pronoun and len(facts) > 2)
        return bool(self._choose(("aside", first), 2, _ATTACHMENT)) != prefers

    def _joins(self, facts: list[Fact], kind: str, earlier: list[str]) -> bool:
        """Whether the subject's next fact, if its template is of this kind, continues the sentence."""
        if not facts or self._templates[facts[0]].kind != kind or len(earlier) == _MOST_CLAUSES:
            return False
        fact = facts[0]
        if (
            self._focus.subject is not fact.subject
            or not self._has_room(fact)
            or not self._may_follow(fact, earlier[-1])
        ):
            return False
        return bool(self._choose(("join", fact), 2, _BREAK)) != self._prefers_joining(facts, earlier)

    def _prefers_joining(self, facts: list[Fact], earlier: list[str]) -> bool:
        """Whether a join that is safe also reads well."""
        fact, is_third = facts[0], len(earlier) > 1
        load = sum(len(each.values) for each in (*self._stated, fact))
        if load > _FULL_SENTENCE or syntax.is_crowded(earlier[-1], [value.text for value in fact.values]):
            return False
        if fact.subject in self._genders and len(facts) == 1:
            return False  # A pronoun has yet to state the gender, and needs a sentence to open.
        # In a long text an opening stays short, and codes and other records keep to sentences of their own.
        mixes_records = (fact.wording.topic == "record") != (self._stated[-1].wording.topic == "record")
        if self._is_long and (mixes_records or (is_third and self._stated[0].wording.is_type)):
            return False
        return not is_third or ((len(facts) == 1 or not fact.subject.pronoun) and load <= _MOST_CLAUSES + 1)

    def _may_follow(self, fact: Fact, clause: str) -> bool:
        """Whether "and" can join the fact to the clause just written, and add nothing."""
        last, template = self._stated[-1], fact.inflected(self._templates[fact])
        # "took the drug and died" says more than its two facts.
        if fact.wording.ends != last.wording.ends or (fact.wording.ends and fact.wording.topic == "death"):
            return False
        if template.kind == "verb" and verbs.reads_as_passive(template.before, after=clause):
            return False
        # A period would be read as that of both.
        if fact.tense and not last.tense and verbs.is_past(clause) == fact.is_past:
            return False
        is_long = max(len(fact.values), len(last.values)) > _FULL_SENTENCE
        return not (is_long or last.wording.negative or fact.templates == last.templates)

    def _verb_phrase(self, fact: Fact, *, is_last: bool = True) -> str:
        template = self._take(fact)
        self._focus.note(fact)
        phrase = self._mentions.filled(fact, fact.inflected(template))
        while True:
            if place := self._enclosing_place(fact, template):
                phrase += place
            guest, following = next(iter(self._guests(fact, template)), (None, template))
            if guest is None or (not place and self._choose(("phrase", guest), 2, _ATTACHMENT)):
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
        is_opening = template.slot == "a:o" and host.is_opening
        if template.kind != "verb" or len(host.subjects) > 1 or (host.several and not is_opening):
            return []
        if is_opening and any(names.has_preposition(value.text) for value in host.values):
            return []
        events = [host.wording.event or ""]
        if is_opening:
            classes = nouns.lineage(nouns.class_of(host.values[-1].text)) or sorted(host.subject.classes) or ["entity"]
            events += [nouns.with_article(name) for name in classes]
        guests = [
            (fact, fact.wording.after[event])
            for fact in self._pending[host.subject]
            for event in events
            if event in fact.wording.after and fact.wording is not host.wording and self._has_room(fact)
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
            if fact.wording not in said and (not fact.several or (is_opening and len(fact.values) <= _MOST_CLAUSES))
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
            is_free = (
                not (fact.several or fact.tense) and not self._pending[subject] and not self._rider(fact, template)
            )
            is_role = not fact.wording.single or fact.wording.source == "learned" or fact.objects[0].is_person
            forms += ["value first"] * (is_free and is_role and not is_one_of_many)
            is_one = not nouns.is_plural(template.before) and not fact.values[0].text.endswith("s")
            if is_one and not (fact.wording.single or subject.is_person):
                forms.sort(key=lambda form: form != "value first")
            form, owner = forms[self._choose(("form", fact), len(forms), _FORM)], syntax.possessive(name)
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
        template = template or self._templates[fact]
        if (
            fact.several
            or fact.tense
            or not fact.named
            or fact.wording.negative
            or fact.wording.quantifier
            or fact.wording.topic in ("name", "record")
        ):
            return []
        value = fact.named[0]
        is_at_end = template.kind == "noun" or (template.kind, template.slot, template.after) == ("verb", "o", "")
        is_free = value not in self._shared and value is not fact.subject and value not in self._genders
        is_single = not names.has_preposition(value.name) and (", " not in value.name or bool(value.short_name))
        return self._pending.get(value, []) if is_at_end and is_free and is_single else []

    def _can_bear(self, entity: Entity, fact: Fact) -> bool:
        """Whether this fact can be a relative clause on its subject's name."""
        kind = self._templates[fact].kind
        is_known = kind == "noun" or (kind == "verb" and bool(entity.classes))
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
                and not self._choose(("comma", inner), 2, _FORM)
            ):
                self._take(inner)
                self._focus.note(inner)
                return syntax.attached("", ", " + self._mentions.name(inner.named[0], article=False))
        return ""

    def _rider_clause(self, fact: Fact, template: Template) -> str:
        """A relative clause or an apposition on the value just named. It ends the sentence."""
        facts = self._rider(fact, template)
        if not facts or not self._can_bear(facts[0].subject, facts[0]) or len(self._stated) > _MOST_CLAUSES:
            return ""
        count = len(facts) - len(self._guests(facts[0], self._templates[facts[0]])[:1])
        if bool(self._choose(("rider", fact), 2, _BREAK)) == (
            count <= _MOST_CLAUSES and len(facts[0].values) <= _MOST_CLAUSES
        ):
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
            clauses.append(
                self._verb_phrase(facts[0], is_last=False)
                if is_shared
                else self._relative_clause(facts[0], is_last=False)
            )
        return ", " + syntax.join_clauses(clauses, is_heavy=False)

    def _relative_clause(self, fact: Fact, *, is_last: bool) -> str:
        if self._templates[fact].kind == "noun":
            is_where = "place" in fact.subject.classes and not self._choose(("where", fact.subject), 2, _FORM)
            return self._noun_clause(fact, syntax.WHERE if is_where else syntax.WHOSE, is_last=is_last)
        phrase = self._verb_phrase(fact, is_last=is_last)
        apposition = syntax.apposition(phrase) if fact.is_opening else None
        return apposition or f"{syntax.relative_pronoun(is_person=fact.subject.is_person)} {phrase}"
