"""When a pronoun, or a noun such as "the actor", can stand for a subject without being read as another entity."""

from graphwriter.english import names, nouns, syntax
from graphwriter.verbalize.entities import Entity
from graphwriter.verbalize.facts import Fact

# After this many sentences that open alike, or one more for a person, another mention is preferred.
_LONGEST_RUN = 2


class Focus:
    """What the latest sentence is about, and what else it names.

    Attributes:
        subject: None once a clause has had another subject.
    """

    def __init__(self) -> None:
        self.subject: Entity | None = None
        self._others: list[Entity] = []
        # After "its capital is Turin", "it" may be Turin. After "the capital of Savoy is Turin", so may "its".
        self._clouded: set[str] = set()
        self._openings: list[str | None] = []

    def lose(self) -> None:
        self.subject = None

    def begin(self, subject: Entity, stand_in: str | None) -> bool:
        """Returns whether the sentence opens as the one before did."""
        self._openings = [*self._openings, stand_in] if subject is self.subject else [stand_in]
        self.subject, self._others, self._clouded = subject, [], set()
        return self._openings[-2:] == [stand_in, stand_in]

    def note(self, fact: Fact, noun_form: str | None = None) -> None:
        is_no_rival = fact.wording.object == "term" or fact.wording.topic in ("name", "record")
        is_no_rival |= fact.wording.drops == "language"
        is_no_rival |= fact.subject.is_person and fact.wording.object == "thing"
        others = [] if is_no_rival else [each for each in fact.named if each is not self.subject]
        self._others += others
        if noun_form and any(not each.is_person for each in others):
            self._clouded |= {"nominative"} if noun_form == "possessive" else {"nominative", "possessive"}

    def _pronoun(self, subject: Entity, possessive: bool) -> str | None:
        kind = subject.pronoun
        if subject.is_person:
            is_clear = not any(_may_be_person(each, subject.gender) for each in self._others)
        else:
            is_clear = ("possessive" if possessive else "nominative") not in self._clouded
            is_clear &= not (subject.is_plural and len(self._others) > 1)
        return syntax.pronoun(kind, possessive=possessive) if kind and is_clear else None

    def _noun(self, subject: Entity, possessive: bool) -> str | None:
        if subject.is_person:
            has_rival = any(_may_be_person(each, None) for each in self._others)
        else:
            own = {nouns.class_of(subject.noun or "")} & subject.classes or subject.classes - {"thing"}
            has_rival = any(
                not each.is_person and (len(each.classes) < 2 or own & each.classes) for each in self._others
            )
        if not subject.noun or has_rival or subject.is_plural or subject.is_kind:
            return None
        return syntax.possessive(syntax.definite(subject.noun)) if possessive else syntax.definite(subject.noun)

    def stand_ins(self, subject: Entity, *, possessive: bool, needs_pronoun: bool) -> list[str | None]:
        """What may open the next sentence, best first. None is the subject's name."""
        if subject is not self.subject:
            return [None]
        pronoun, noun = self._pronoun(subject, possessive), self._noun(subject, possessive)
        longest = _LONGEST_RUN + subject.is_person
        run = self._openings[-longest:]
        if pronoun and not needs_pronoun and len(run) == longest and all(map(syntax.is_pronoun, run)):
            if subject.short_name:
                return [None, pronoun]
            if noun and not subject.is_person:
                return [noun, pronoun]
        if pronoun:
            return [pronoun, None]
        is_due = not subject.short_name and None in self._openings[-_LONGEST_RUN - 1 :]
        return [noun] if noun and is_due else [None]

    def owner_in_sentence(self) -> str | None:
        """The possessive that a second clause of this sentence can open with."""
        return self._pronoun(self.subject, possessive=True) if self.subject else None


def _may_be_person(entity: Entity, gender: str | None) -> bool:
    """Whether a reader could take it for a person of this gender."""
    if "thing" in entity.classes or entity.name.islower():
        return False
    own = entity.gender or names.given_name_gender(entity.name)
    return not gender or own in (gender, "either", None)
