"""Wordings from training texts. One is kept only where the texts show that it states its fact and no more."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any

from graphwriter.codec.mentions import MentionKind
from graphwriter.codec.tokens import is_unspaced, words
from graphwriter.data.example import Example, Triple
from graphwriter.english import amounts, clauses, names, nouns, verbs
from graphwriter.verbalize.observations import COMMA, Observations, Usage
from graphwriter.verbalize.sources import value_of
from graphwriter.verbalize.wording import SLOT, Entry, parse_template

_MOST_WORDINGS = 4
# A wording, or a phrase, needs this share of the uses of the predicate's commonest.
_USUAL_SHARE = 0.2
# A word that the label lacks must be in this share of the predicate's texts, and this much rarer in other texts.
_WORD_SHARE, _VERB_SHARE, _CONTRAST = 0.25, 0.1, 2
# Fewer uses than this show nothing about a flag, a phrase or a pronoun, nor fewer texts about a contrast.
_FEWEST_USES = 3
# A flag's clause, or a class, must hold in this share of cases.
_NEARLY_ALL = 0.9
# A wording that serves this many subjects and values owes nothing to any of them.
_MANY_FACTS = 6
_SPECIAL_CLASSES = ("place", "organisation")
_LEARNED_KINDS = ("date", "count", "amount", "name", "any")


def learn_wordings(examples: Iterable[Example], *, is_english: bool) -> list[Entry]:
    """Entries in the table's format, by label."""
    learner = _Learner(Observations(examples, is_english=is_english))
    return [entry for label in sorted(learner.usages) for entry in learner.entries(label)]


class _Learner:
    def __init__(self, seen: Observations) -> None:
        self.seen, self.usages, self.is_english = seen, seen.usages, seen.is_english
        self._is_attested = cache(self._attests)
        self._after = cache(self._phrases)
        self._kinds = {label: _kinds(usage) for label, usage in self.usages.items()}
        self._uses = {label: self._by_kind(label) for label in self.usages}
        self._rivals: Counter[str] = Counter()
        for uses in (uses for by_kind in self._uses.values() for uses in by_kind.values()):
            self._rivals |= _counted(uses)
        self._users = Counter(w for by_kind in self._uses.values() for w in set().union(*by_kind.values()))
        self._kept = {
            label: {kind: say for kind, uses in by_kind.items() if (say := self._select(label, uses))}
            for label, by_kind in self._uses.items()
        }

    def _as_wording(self, label: str, template: str, kind: str) -> str:
        if not self.is_english:
            return template
        articles = [sum(uses) / len(uses) for uses in self.usages[label].articles.values()]
        has_own_article = sum(articles) >= 0.6 * len(articles) > 0
        return clauses.as_wording(template, is_date=kind == "date", has_own_article=has_own_article)

    def _by_kind(self, label: str) -> dict[str, dict[str, list[Triple]]]:
        """The uses of each wording, for each kind of value."""
        uses: dict[str, dict[str, list[Triple]]] = defaultdict(lambda: defaultdict(list))
        for template, triples in self.usages[label].templates.items():
            for kind in {self._kinds[label][triple] for triple in triples} - {"any"}:
                wording = self._as_wording(label, template, kind)
                if not self.is_english or clauses.is_well_formed(wording, label.split(" ")):
                    uses[kind][wording] += [triple for triple in triples if self._kinds[label][triple] == kind]
        for own in uses.values() if self.is_english else ():
            # Tense is the subject's: a past that has a present twin says only that its subjects were dead.
            for present in [wording for wording in own if wording.startswith("{s} ")]:
                past = "{s} " + verbs.in_past(present[4:])
                if past != present and past in own and len(own[present]) >= _USUAL_SHARE * len(own[past]):
                    own[present] += own.pop(past)
        return uses

    def _content(self, wording: str) -> list[str]:
        if self.is_english:
            return clauses.content_words(wording)
        common = _WORD_SHARE * self.seen.texts
        return [
            word
            for word in words(SLOT.sub(" ", wording))
            if word.isalnum()
            and not (word.isalpha() and len(word) < 3 and not is_unspaced(word))
            and not (is_unspaced(word) and len(self.usages) > 9 and len(self.seen.by_word[word]) > common)
        ]

    def _extras(self, label: str, wording: str) -> list[str]:
        """Its content words that are neither the label's nor, in English, its one verb."""
        content, own = self._content(wording), self._own_words(label, wording)
        verb = next((word for word in content if self.is_english and clauses.is_main_verb(word, wording)), None)
        return [word for word in content if word not in own and word != verb]

    def _attests(self, label: str, word: str, flag: str | None = None, share: float = _WORD_SHARE) -> bool:
        """Whether the predicate explains the word, and no subject, value or other predicate does."""
        every = self.usages[label].triples
        triples = {triple: texts for triple, texts in every.items() if flag in (None, triple.object.lower())}
        having, own = self.seen.by_word[word.lower()], set().union(*triples.values())
        rate = len(own & having) / len(own)
        if len(own & having) < 2 or rate < share or any(map(str.isdigit, word)):
            return False
        for part in (0, 2):
            with_word = {triple[part] for triple, texts in triples.items() if texts & having}
            if len(with_word) < min(2, len({triple[part] for triple in triples})):
                return False
        related = set().union(*(self.seen.by_subject[subject] for subject in {triple.subject for triple in triples}))
        own = set().union(*every.values())
        for others in (related - own, set(range(self.seen.texts)) - own):
            if len(others) >= _FEWEST_USES and _CONTRAST * len(others & having) > rate * len(others):
                return False
        return True

    def _says_no_more(self, label: str, wording: str, flag: str | None = None) -> bool:
        if self.is_english and clauses.adds_a_claim(wording, label.split(" ")):
            return False
        if is_unspaced(wording[0]) and wording[0].isalpha():
            return False  # Without spaces, nothing parts a heading from the sentence after it.
        is_balanced = all(wording.count(a) == wording.count(b) for a, b in ("()", "（）", "《》", "«»", "“”"))
        is_attested = all(self._is_attested(label, word, flag) for word in self._extras(label, wording))
        return is_balanced and wording.count('"') % 2 == 0 and is_attested

    def _select(self, label: str, uses: dict[str, list[Triple]]) -> list[str]:
        """The usual wording, and the others that say what it does."""
        counts, kept = _counted(uses), []
        [(usual, most)], facts = counts.most_common(1), len(self.usages[label].triples)
        opposed: Counter[str] = Counter()
        for wording in (wording for wording in counts if "{s}" in wording):
            mirrored = SLOT.sub(lambda slot: "{o}" if slot[1] == "s" else "{s}", wording)
            mirrored = self._as_wording(label, mirrored, "name")
            opposed[wording], opposed[mirrored] = counts[mirrored], max(opposed[mirrored], counts[wording])
        for wording, count in counts.most_common():
            content, own = self._content(wording), self._own_words(label, wording)
            support = len(set(uses[wording]))
            # The label vouches for its own words. Any others need two facts, each word if not the whole wording.
            is_supported = count > 1 and (support > 1 or (len(own) == len(content) > 0 and support == facts))
            is_supported |= not self.is_english and facts > 1 and bool(content)
            is_general = min(len({triple[part] for triple in uses[wording]}) for part in (0, 2)) >= _MANY_FACTS
            is_borrowed = len(own) < len(content) and self._rivals[wording] > count
            if not self.is_english and not own and self._users[wording] > 2:
                continue
            if wording == usual:
                is_clear = not is_borrowed or (support >= _FEWEST_USES and count >= _WORD_SHARE * counts.total())
                is_clear &= bool(content) or (
                    self.is_english and (":o}" in wording or not clauses.is_bare_copula(wording))
                )
            else:
                others = [word for word in content if word not in own and word not in self._content(usual)]
                is_clear = is_general or all(self._is_attested(label, word, share=_VERB_SHARE) for word in others)
                is_clear &= (bool(others) and len(self._own_words(label, usual)) < 2) or self._own_words(
                    label, usual
                ) <= own
                is_clear &= bool(content) or not (self._own_words(label, usual) or clauses.is_bare_copula(wording))
                is_clear &= is_general or not is_borrowed
            # Some texts have subject and object the wrong way round.
            is_usual = count > opposed[wording] and count >= (_VERB_SHARE if is_general else _USUAL_SHARE) * most
            if is_supported and is_clear and is_usual and self._says_no_more(label, wording):
                kept.append(wording)
        # Where the texts show that fewer words will do, the others say something else.
        sizes = {wording: len(self._extras(label, wording)) for wording in kept}
        fewest = min((sizes[wording] for wording in kept if self._content(wording)), default=0)
        return [wording for wording in kept if sizes[wording] <= fewest][:_MOST_WORDINGS]

    def _own_words(self, label: str, wording: str) -> set[str]:
        content = set(self._content(wording))
        if not self.is_english:
            return {word for word in content if word.lower() in label}
        return {word for word in content if clauses.is_label_word(word, label.split(" "))}

    def entries(self, label: str) -> list[Entry]:
        usage = self.usages[label]
        shared: dict[str, Any] = {"subject": self._class([triple.subject for triple in usage.triples])}
        if usage.positions:
            shared["position"] = round(max(0.01, sum(usage.positions) / len(usage.positions)), 2)
        entries = [{"for": [label], "say": say, "equals": [flag], **shared} for flag, say in self._flags(label).items()]
        for kind in sorted(self._kept[label], key=_LEARNED_KINDS.index):
            entry = {"for": [label], "say": self._kept[label][kind], "value": kind, **shared}
            entry |= self._fields(label, kind) if self.is_english else {}
            entries += [entry | own for own in self._by_class(label, kind)] + [entry]
        return [{name: value for name, value in entry.items() if value not in (None, {})} for entry in entries]

    def _by_class(self, label: str, kind: str) -> Iterator[dict[str, Any]]:
        """The wordings of each class of subject that has its own: a dish "comes from" a country that a town "is in"."""
        for name in _SPECIAL_CLASSES if self.is_english else ():
            subjects = {triple.subject for triple in self.usages[label].triples}
            members = {subject for subject in subjects if name in nouns.lineage(names.likely_class(subject))}
            uses = {w: [t for t in own if t.subject in members] for w, own in self._uses[label][kind].items()}
            uses = {wording: own for wording, own in uses.items() if own}
            say = self._select(label, uses) if uses and len(members) >= _FEWEST_USES else []
            if say and say[0] != self._kept[label][kind][0]:
                yield {"say": say, "if_subject": name}

    def _flags(self, label: str) -> dict[str, list[str]]:
        """For each value of a flag, the clauses that name no value and are hardly found without it."""
        texts: dict[str, set[int]] = defaultdict(set)
        for triple, own in self.usages[label].triples.items():
            if "flag" in value_of(triple.predicate, triple.object).kinds:
                texts[triple.object.lower()] |= own
        flags = {}
        for flag, own in texts.items():
            counts = Counter(
                {
                    wording: len(found & own)
                    for wording, found in self.seen.unattached.items()
                    if len(found & own) >= max(_FEWEST_USES, _NEARLY_ALL * len(found))
                    and self._content(wording)
                    and self._says_no_more(label, wording, flag)
                }
            )
            if counts:
                flags[flag] = [w for w, n in counts.most_common(_MOST_WORDINGS) if n >= _USUAL_SHARE * counts.total()]
        return {flag: say for flag, say in flags.items() if say}

    def _class(self, entities: Sequence[str]) -> str | None:
        """What pronouns show nearly all of them to be. "Where" shows a place, which is a thing."""
        votes = [self.seen.pronouns[entity] for entity in set(entities) if self.seen.pronouns.get(entity)]
        people = sum(2 * own["person"] > own.total() for own in votes)
        counts = {"person": people, "place": sum(own["place"] > 0 for own in votes), "thing": len(votes) - people}
        return next((name for name, n in counts.items() if n >= max(_FEWEST_USES, _NEARLY_ALL * len(votes))), None)

    def _fields(self, label: str, kind: str) -> dict[str, Any]:
        usage, say = self.usages[label], self._kept[label][kind]
        values = {triple.object for triple, own in self._kinds[label].items() if own == kind}
        indefinite = sum(len(uses) for template, uses in usage.templates.items() if clauses.is_indefinite(template))
        fields: dict[str, Any] = {"single": 3 * indefinite < sum(map(len, usage.templates.values())) or None}
        if kind in ("count", "amount"):
            long = {value for value in values if amounts.group_digits(value) != value}
            fields["grouped"] = len(long & usage.mentions[MentionKind.GROUPED_NUMBER]) > _USUAL_SHARE * len(long)
        elif kind == "name":
            fields["object"] = self._class(sorted(values))
            dropped = Counter(value.rpartition(" ")[2] for value in usage.mentions[MentionKind.WITHOUT_CLASS])
            fields["drops"] = next((word for word, count in dropped.most_common(1) if count > 1), None)
        if clauses.is_identity(say[0]):
            fields |= {"topic": "identity", "position": 0}
        followed = {
            key for other in self._guests[label] for own in self._kept[other] for key in self._after(other, own)
        }
        is_host = not followed.isdisjoint((label, f"value of {label}"))
        return fields | {"event": label if is_host else None, "after": self._after(label, kind)}

    @cached_property
    def _guests(self) -> dict[str, set[str]]:
        guests = defaultdict(set)
        for label, usage in self.usages.items():
            for host, _ in usage.phrases:
                guests[host].add(label)
        return guests

    def _phrases(self, label: str, kind: str) -> dict[str, str]:
        """By the predicate that it follows, the phrase that the texts use to add this fact to that one's clause."""
        found: dict[tuple[str, str], list[Triple]] = defaultdict(list)
        for (host, phrase), triples in self.usages[label].phrases.items():
            own = [triple for triple in triples if self._kinds[label][triple] == kind]
            found[host, self._as_wording(label, phrase, kind)] += own
        after: dict[str, str] = {}
        for (host, phrase), triples in sorted(found.items(), key=lambda item: -len(item[1])):
            hosts = [w for say in self._kept[host].values() for w in say if parse_template(w).kind == "verb"]
            is_shown = len(triples) >= _FEWEST_USES and len({triple.subject for triple in triples}) > 1
            together = _texts(self.usages[label]) & _texts(self.usages[host])
            if phrase == COMMA:
                # The texts put a value after the name of its subject only where the one lies in the other.
                if is_shown and len(triples) >= _VERB_SHARE * len(together):
                    after[f"value of {host}"] = phrase
                continue
            if host in after or host == label or not hosts or not is_shown or not self._says_no_more(label, phrase):
                continue
            uses = self._uses[label].get(kind, {})
            is_usual = len(triples) >= min(_USUAL_SHARE * _counted(uses).total(), _VERB_SHARE * len(together))
            # A phrase without words of its own must make one of the fact's wordings with the host's verb.
            is_whole = all(len(uses.get(clauses.with_verb_of(own, phrase), ())) > 1 for own in hosts)
            if is_usual and clauses.phrase_follows(phrase, clauses.is_identity(hosts[0])):
                after |= {host: phrase} if is_whole or self._own_words(label, phrase) else {}
        return after


def _counted(uses: dict[str, list[Triple]]) -> Counter[str]:
    return Counter({wording: len(triples) for wording, triples in uses.items()})


def _texts(usage: Usage) -> set[int]:
    return set().union(*usage.triples.values())


def _kinds(usage: Usage) -> dict[Triple, str]:
    """The kind of each triple's value. One that could be of several, as 1500 can, is of the predicate's commonest."""
    possible = {triple: value_of(triple.predicate, triple.object).kinds for triple in usage.triples}
    counts = Counter(kind for kinds in possible.values() for kind in kinds)
    return {
        triple: max((kind for kind in _LEARNED_KINDS[:-1] if kind in kinds), key=counts.__getitem__, default="any")
        for triple, kinds in possible.items()
    }
