"""The ways to join facts that cannot change who did what. docs/faithfulness.md lists each with its conditions.

A `Draft` writes one text for a passage, and asks `choose` wherever the grammar allows several ways to go on.
Option 0 is the grammar's own preference.
"""

from graphwriter.english import names, syntax, verbs
from graphwriter.english.clauses import is_identity
from graphwriter.verbalize.description import Sentence
from graphwriter.verbalize.entities import Entity
from graphwriter.verbalize.facts import Fact
from graphwriter.verbalize.pacing import LONG_LIST, MOST_CLAUSES, Clause, first_sentence, fronted_count, leads_to, theme
from graphwriter.verbalize.phrasing import ATTACHMENT, BREAK, ORDER, WORDING, Choose, Phrasing, Style
from graphwriter.verbalize.planning import Passage
from graphwriter.verbalize.wording import Template

# What a participle may add to the type of a thing: "a film shot by".
_OPENING_TOPICS = ("creator", "birth", "origin", "place", "people")


class Draft(Phrasing):
    def __init__(self, passage: Passage, style: Style, choose: Choose) -> None:
        super().__init__(passage, style, choose)
        self._is_long = bool(passage.introduced) or max(map(len, passage.facts.values())) > MOST_CLAUSES + 1
        # The facts that the sentence in hand is meant to state, where that is planned, and those of the one before.
        self._planned: list[Fact] | None = None
        self._previous: list[Fact] = []
        self._has_also = False
        # Whether the latest sentence opened with something other than its subject.
        self._was_inverted = False
        for subject, facts in self._pending.items():
            self._choose_templates(facts)
            if len(facts) > 1:
                self._arrange(subject, facts)

    def sentences(self) -> list[Sentence]:
        written = []
        for subject, facts in self._pending.items():
            while facts or subject in self._genders:
                if not facts:
                    facts.append(self._genders.pop(subject))
                    self._focus.lose()
                self._previous, self._stated, self._planned = self._stated, [], None
                clause = self._sentence(subject, facts)
                keeps_case = subject.is_exact and clause.startswith(subject.name)
                triples = tuple(triple for fact in self._stated for triple in fact.triples)
                is_literal = self._stated[0].wording.source == "last resort"
                written.append(Sentence(syntax.as_sentence(clause, keeps_case=keeps_case), triples, is_literal))
        return written

    def _choose_templates(self, facts: list[Fact]) -> None:
        """For one subject's facts."""
        used: set[tuple[str, ...]] = set()
        is_alone = len(self._templates) + sum(map(len, self._pending.values())) == 1
        for fact in facts:
            options = [each for each in fact.templates if len(fact.subjects) == 1 or each.kind == "verb"]
            if not is_alone and fact.wording.source == "table":
                # The table has a noun after a verb only for a sentence of its own.
                options = [each for each in options if options[0].kind != "verb" or each.kind == "verb"]
            if not is_alone and len(options) > 1:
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
            self._templates[fact] = options[self._choose(("wording", fact), len(options), WORDING)]
            used.add(self._templates[fact].opening)

    def _arrange(self, subject: Entity, facts: list[Fact]) -> None:
        """Choose the order of one subject's facts."""
        gender = next((fact for fact in facts if fact.wording.states == subject.gender and subject.gender), None)
        if gender and subject.is_person and len({fact.wording.order for fact in facts if fact is not gender}) > 1:
            facts.remove(gender)
            self._genders[subject] = gender
        if len(facts) <= MOST_CLAUSES + 1:
            facts.sort(key=lambda fact: self._templates[fact].kind != "verb" or fact.wording.topic == "record")
            facts.sort(key=lambda fact: fact.wording.topic == "legacy" and fact.wording.source == "table")
            # A clause on a value ends its sentence, so the fact with that value goes last.
            facts.sort(key=lambda fact: (fact.wording.ends, fact.wording.order > 0 and bool(self._rider(fact))))
        elif "thing" in subject.classes and facts[0].wording.source != "learned":
            # After "its capital is Turin", "it" could be Turin.
            facts.sort(key=lambda fact: (theme(fact), self._templates[fact].kind != "verb"))
        for index in range(len(facts) - 1):
            first, second = facts[index].wording, facts[index + 1].wording
            is_free = first.topic not in ("identity", "birth") and second.topic not in ("death", "legacy", "record")
            if is_free and second.order - first.order < 0.3 and self._choose(("order", subject, index), 2, ORDER):
                facts[index], facts[index + 1] = facts[index + 1], facts[index]
        facts.sort(key=lambda fact: fact.wording.negative)

    def _sentence(self, subject: Entity, facts: list[Fact]) -> str:
        fact = facts[0]
        kind = self._templates[fact].kind
        if kind == "clause":
            return self._whole_clause(fact)
        if len(fact.subjects) > 1:
            self._focus.lose()
            subjects = syntax.join_list([self._mentions.subject(each) for each in fact.subjects])
            return f"{subjects} {self._verb_phrase(fact)}"
        if kind == "noun" and self._is_row(subject, facts):
            return self._row(subject, facts)
        stand_in = self._stand_in(subject, possessive=kind == "noun")
        is_alike, was_inverted = self._focus.begin(subject, stand_in), self._was_inverted
        is_repeat = is_alike and not was_inverted
        may_front = subject in self._mentions.introduced and not syntax.is_pronoun(stand_in)
        fronted = self._plan(subject, facts, may_front=may_front, is_repeat=is_repeat)
        lead, self._was_inverted = stand_in, bool(fronted)
        if fronted:
            phrase = syntax.fronted([self._fronted_phrase(each) for each in fronted])
            lead, is_repeat = f"{phrase} {stand_in or self._mentions.subject(subject)}", False
        elif may_front and (is_repeat or was_inverted and facts[1:]) and (noun := self._listing_noun(fact)):
            self._was_inverted = True
            return self._among_clause(fact, noun, stand_in or self._mentions.subject(subject))
        elif not lead and self._is_aside(facts):
            lead, aside = self._mentions.subject(subject), self._relative_clause(fact, is_last=False)
            lead, kind, is_repeat = syntax.attached(lead, f", {syntax.reduced(aside)}"), "verb", False
        if kind == "noun":
            clauses = [self._noun_clause(fact, stand_in)]
        else:
            lead, phrases = lead or self._mentions.subject(subject), self._verb_phrases(facts, is_repeat)
            if len(phrases) > 1 and self._takes_who(fact):
                lead = f"{lead} {phrases[0]} {syntax.relative_pronoun(is_person=True)}"
                return f"{lead} {syntax.join_clauses(verbs.without_shared_verb(phrases[1:]))}"
            joined = verbs.without_shared_verb(phrases)
            clauses = [f"{lead} {syntax.join_clauses(joined, is_heavy=len(joined) < len(phrases) or None)}"]
            if not facts or len(phrases) > 1 or (subject.is_row and len(facts) > 1):
                return clauses[0]
            if self._ends_in_type() and self._joins(facts, "noun", clauses):
                return f"{clauses[0]} {self._noun_clause(facts[0], syntax.WHOSE)}"
        most = MOST_CLAUSES if kind == "noun" and self._planned else 2
        while (
            len(clauses) < most and (owner := self._focus.owner_in_sentence()) and self._joins(facts, "noun", clauses)
        ):
            self._note_pronoun(subject, owner)
            clauses.append(self._noun_clause(facts[0], owner))
        return syntax.join_clauses(clauses)

    def _takes_who(self, fact: Fact) -> bool:
        """Whether it opens a person's text with types that the rest can follow: "is an actor who was born in"."""
        if not (fact.is_opening and fact.subject.is_person) or fact.subject.pronoun:
            return False
        is_bare = not (self._templates[fact].after or any(names.has_preposition(each.text) for each in fact.values))
        is_bare &= is_identity(self._templates[fact].text)
        is_bare &= all(each.wording.topic != "identity" for each in self._planned or () if each is not fact)
        is_planned = any(each.wording.topic not in ("identity", "birth") for each in self._planned or ())
        is_planned |= self._planned is not None and len(fact.values) > MOST_CLAUSES
        return is_bare and is_planned

    def _listing_noun(self, fact: Fact) -> Template | None:
        """The noun by which a person's list can open a sentence of its own: "Among Roe's influences are"."""
        is_alone = self._planned == [fact] or self._pending[fact.subject] == [fact]
        is_alone &= len(self._previous) > 1 or not self._was_inverted  # The sentence before may be such a list.
        if not (is_alone and fact.subject.is_person and len(fact.values) > 1) or fact.tense or fact.wording.negative:
            return None
        return next((each for each in fact.templates if each.kind == "noun"), None)

    def _among_clause(self, fact: Fact, noun: Template, owner: str) -> str:
        self._take(fact)
        self._focus.note(fact)
        return syntax.among(owner, noun.before, fact.conjugated, self._mentions.filled(fact, Template("noun", "", "o")))

    def _fronted_phrase(self, fact: Fact) -> str:
        """The rest of the sentence gives up the verb that this takes."""
        template = self._templates[fact] = self._fronted(fact) or self._templates[fact]
        for other in self._pending[fact.subject]:
            if other is not fact and self._templates[other].opening == template.opening:
                self._templates[other] = next(e for e in other.templates if e.kind == "verb")
        return self._verb_phrase(fact, is_last=False)

    def _ends_in_type(self) -> bool:
        """Whether the sentence so far is "A is a kingdom", so that "whose" can only be A's."""
        fact, *others = self._stated
        is_type = fact.is_opening and not (others or fact.subject.is_person or self._templates[fact].after)
        return is_type and not any(names.has_preposition(value.text) for value in fact.values)

    def _verb_phrases(self, facts: list[Fact], is_repeat: bool) -> list[str]:
        """`is_repeat` tells that the sentence opens as the one before did."""
        first = facts[0]
        topics = _OPENING_TOPICS if "thing" in first.subject.classes else ("birth",)
        is_open = first.is_opening and (len(first.values) <= MOST_CLAUSES or not first.subject.is_person)
        is_open &= not self._takes_who(first)
        phrases = [self._verb_phrase(first)]
        gender = next((each for each in facts if each.wording.states in ("male", "female")), None)
        adjective = first.subject.gender if gender and gender.wording.source == "table" and first.is_opening else None
        if gender and adjective and (marked := syntax.with_adjective(phrases[0], adjective)):
            self._take(gender)
            phrases = [marked]
        is_more = is_repeat and self._is_long and first.wording.topic == self._previous[-1].wording.topic == "career"
        is_more = is_more and not (first.wording.ends or first.wording.negative)
        self._has_also = is_more and not self._has_also
        phrases[0] = verbs.with_also(phrases[0]) if self._has_also else phrases[0]
        while self._joins(facts, "verb", phrases):
            is_open &= facts[0].wording.topic in topics and not (facts[0].tense or facts[0].wording.negative)
            phrase = self._verb_phrase(facts[0])
            fused = syntax.with_participle(phrases[0], phrase) if is_open else None
            phrases, is_open = [fused] if fused else [*phrases, phrase], bool(fused)
        return phrases

    def _is_row(self, subject: Entity, facts: list[Fact]) -> bool:
        """Whether its nouns are better listed after it, as it is a table's row or has no pronoun."""
        has_second = len(facts) > 1 and self._templates[facts[1]].kind == "noun" and not self._rider(facts[0])
        return subject.is_row or (has_second and not subject.classes and facts[0].wording.source in ("table", "label"))

    def _row(self, subject: Entity, facts: list[Fact]) -> str:
        """ "In 2002, the score was A and the runner-up was B"."""
        owner = self._focus.owner_in_sentence() if self._focus.subject is subject and not subject.is_time else None
        self._focus.begin(subject, owner)
        self._planned = list(facts)
        name = self._mentions.name(subject)
        clauses = [self._noun_clause(facts[0], owner or syntax.THE)]
        while len(clauses) <= MOST_CLAUSES and self._joins(facts, "noun", clauses[-1:]):
            clauses.append(self._noun_clause(facts[0], owner or syntax.THE))
        joined = syntax.join_clauses(clauses)
        return (
            joined
            if owner
            else syntax.about_row(name, joined, is_occasion=subject.is_time or "game" in subject.classes)
        )

    def _plan(self, subject: Entity, facts: list[Fact], *, may_front: bool, is_repeat: bool) -> list[Fact]:
        """Choose the facts of the sentence in hand. Returns those that go before its subject."""
        if len(facts) == 1:
            return []
        if not self._is_long and (subject.pronoun or not subject.is_person):
            has_main = may_front and leads_to(facts[0], facts[1], self._templates[facts[1]])
            return facts[:1] if has_main and self._fronted(facts[0]) else []
        clauses: list[Clause] = []
        guests: set[Fact] = set()
        for fact in facts:
            if fact not in guests:
                may_front = not subject.pronoun if clauses else may_front
                clauses.append(Clause(fact, self._templates[fact], may_front and self._fronted(fact) is not None))
                guests.update(guest for guest, _ in self._guests(fact, self._templates[fact]))
        first = first_sentence(tuple(clauses), has_pronoun=subject.pronoun is not None, is_repeat=is_repeat)
        self._planned = [each.fact for each in first]
        count = fronted_count(first)
        return self._planned[:count] if facts[: count + 1] == self._planned[: count + 1] else []

    def _stand_in(self, subject: Entity, *, possessive: bool) -> str | None:
        """A pronoun or a noun for the subject of a new sentence, or None for its name."""
        options = self._focus.stand_ins(subject, possessive=possessive, needs_pronoun=subject in self._genders)
        chosen = options[self._choose(("mention", self._pending[subject][0]), len(options), ATTACHMENT)]
        self._note_pronoun(subject, chosen)
        return chosen

    def _note_pronoun(self, subject: Entity, word: str | None) -> None:
        if subject in self._genders and syntax.is_pronoun(word):
            self._stated.append(self._genders.pop(subject))

    def _fronted(self, fact: Fact) -> Template | None:
        """The template by which a fact can go before a person's name, for variety: "Born in Oslo, Roe studied at"."""
        if not fact.subject.is_person or self._style.max_length or fact.tense or len(fact.values) > LONG_LIST:
            return None
        if self._templates[fact].kind != "verb":
            return None
        if fact.is_past and not fact.subject.ended:
            return None  # Without its verb it would read as current.
        is_background = fact.wording.topic in ("birth", "origin", "education") or fact.wording.event == "influence"
        for template in fact.templates:
            phrase = fact.inflected(template).before + "a" * (template.slot == "a:o" and fact.wording.event == "faith")
            if template.kind == "verb" and syntax.can_be_fronted(phrase, participle=is_background):
                return None if self._guests(fact, template) or self._rider(fact) else template
        return None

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
        return bool(self._choose(("aside", first), 2, ATTACHMENT)) != prefers

    def _joins(self, facts: list[Fact], kind: str, earlier: list[str]) -> bool:
        """Whether the subject's next fact, if its template is of this kind, continues the sentence."""
        if not facts or self._templates[facts[0]].kind != kind or len(earlier) == MOST_CLAUSES:
            return False
        fact = facts[0]
        if (
            self._focus.subject is not fact.subject
            or not self._has_room(fact)
            or not self._may_follow(fact, earlier[-1])
        ):
            return False
        return bool(self._choose(("join", fact), 2, BREAK)) != self._prefers_joining(facts, earlier)

    def _prefers_joining(self, facts: list[Fact], earlier: list[str]) -> bool:
        """Whether a join that is safe also reads well."""
        fact, is_third = facts[0], len(earlier) > 1
        load = sum(len(each.values) for each in (*self._stated, fact))
        if syntax.is_crowded(earlier[-1], [value.text for value in fact.values]):
            return False
        if fact.subject in self._genders and len(facts) == 1:
            return False  # A pronoun has yet to state the gender, and needs a sentence to open.
        triples = sum(len(each.triples) for each in (*self._stated, fact))
        if len(facts) == 1 and not self._previous and triples > LONG_LIST and not self._takes_who(self._stated[0]):
            return False  # So much is too much for a text of one sentence.
        is_noun = self._templates[fact].kind == "noun" and fact.wording.source == "table"
        if is_noun and self._stated[0].is_opening and "thing" in fact.subject.classes and not self._ends_in_type():
            return False
        if self._planned is not None:
            return fact in self._planned
        if load > LONG_LIST:
            return False
        return not is_third or ((len(facts) == 1 or not fact.subject.pronoun) and load <= MOST_CLAUSES + 1)
