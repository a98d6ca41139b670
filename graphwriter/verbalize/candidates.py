"""The texts that the grammar allows for a passage: its own preference, and departures from that."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from graphwriter.codec.tokens import is_unspaced
from graphwriter.verbalize.description import Sentence, running_text
from graphwriter.verbalize.grammar import Draft
from graphwriter.verbalize.mentions import neutral_name, neutral_period, neutral_value
from graphwriter.verbalize.phrasing import Choose, Style
from graphwriter.verbalize.planning import Passage


class Candidate(NamedTuple):
    """departures: The option taken at each choice where that is not the first, for `cost` in all."""

    text: str
    sentences: list[Sentence]
    departures: Mapping[Hashable, int]
    cost: float


class Proposer(NamedTuple):
    """Writes the candidates of one passage."""

    passage: Passage
    style: Style

    def write(self, departures: Mapping[Hashable, int], met: dict | None = None) -> Candidate:
        """`met` receives the number of options and the cost of each choice on the way."""
        met = {} if met is None else met

        def choose(choice: Hashable, options: int, cost: float) -> int:
            met[choice] = options, cost
            return min(departures.get(choice, 0), options - 1)

        is_english = self.style.is_english
        sentences = (
            Draft(self.passage, self.style, choose).sentences() if is_english else _unjoined(self.passage, choose)
        )
        cost = sum(option * met[choice][1] for choice, option in departures.items() if choice in met)
        return Candidate(running_text(sentences), sentences, departures, cost)

    def candidates(self, most: int) -> list[Candidate]:
        """The preferred text, then those that depart from it at one choice, the cheapest first."""
        met: dict[Hashable, tuple[int, float]] = {}
        first = self.write({}, met)
        if most == 1:
            return [first]
        found = {first.text: first}
        steps = [
            (option * cost, {choice: option}) for choice, (count, cost) in met.items() for option in range(1, count)
        ]
        for _, departure in sorted(steps, key=lambda step: step[0]):
            if len(found) >= most:
                break
            candidate = self.write(departure)
            found.setdefault(candidate.text, candidate)
        return list(found.values())


def _unjoined(passage: Passage, choose: Choose) -> list[Sentence]:
    """For a language whose grammar is not known: a sentence a fact, with names as typed."""
    sentences = []
    for fact in (fact for facts in passage.facts.values() for fact in facts):
        _, before, slot, after = fact.templates[choose(fact, len(fact.templates), 1.0)]
        stop = "。" if any(map(is_unspaced, before + after)) and fact.wording.source != "last resort" else "."
        before, after = (part.replace("{s}", neutral_name(fact.subject)) for part in (before, after))
        text = before + (neutral_value(fact.values[0], fact.objects[0]) if slot else "") + after
        if fact.tense:
            text = f"{text.rstrip('.。')} ({', '.join(map(neutral_period, fact.values[0].periods))})"
        text += "" if text.endswith((".", "。")) else stop
        sentences.append(Sentence(text, tuple(fact.triples), literal=fact.wording.source == "last resort"))
    return sentences
