"""The statements of one graph as they are rewritten, and the account of those that are left out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from enum import Enum

from graphwriter.data.limits import MAX_LABEL_CHARACTERS
from graphwriter.data.readers.rdf.terms import Statement, Term
from graphwriter.data.typed import Period

# The values of one node by predicate.
Details = dict[str, list[Term]]


class Reason(Enum):
    BOOKKEEPING = "of bookkeeping"
    OTHER_LANGUAGE = "in other languages (choose one with --language)"
    OTHER_ENTITY = "about other entities (choose one with --entity)"
    NAMELESS = "with a bare identifier or an empty value (name identifiers with --labels)"
    TOO_LONG = f"with a value over the limit of {MAX_LABEL_CHARACTERS:,} characters"
    LIST = "with a list that is empty, is a subject, or holds itself"
    AXIOM = "of OWL that cannot be said whole"
    OUTRANKED = "deprecated, or outranked by a preferred one"
    QUALIFIED = "with a qualifier that may change the meaning"
    NO_VALUE = "with no value, or one that is unknown or too rough to say"
    ANNOTATION = "about other statements"


class Account:
    """What became of the statements of one file. A list, an axiom or a Wikidata claim counts as what it states.

    Attributes:
        kept: How many statements are left after rewriting and filtering.
        unitless: How many numbers are given without a unit that they may have.
    """

    def __init__(self) -> None:
        self.left_out: Counter[Reason] = Counter()
        self.kept = 0
        self.unitless = 0

    def summary(self, keep_all: bool) -> str:
        sentences = []
        if reasons := [f"{count:,} {reason.value}" for reason, count in (+self.left_out).most_common()]:
            count = self.left_out.total()
            sentences.append(f"left out {count:,} of {count + self.kept:,} statements: {'; '.join(reasons)}")
        if not keep_all and any(self.left_out[r] for r in (Reason.BOOKKEEPING, Reason.OTHER_LANGUAGE, Reason.NAMELESS)):
            sentences.append("--keep-all keeps bookkeeping, every language and bare identifiers")
        if self.unitless:
            sentences.append(f"{self.unitless:,} of its numbers may have a unit that is not known")
        return ". ".join(sentences)


class Graph:
    """
    Attributes:
        predicates: Those that the file uses. They tell a rewriting step at once that it has nothing to do.
        periods: When a statement holds, if the file says.
        classes: The nodes that an OWL ontology uses as classes.
        cut_off: Terms that a statement led to before it was rewritten or removed.
    """

    # N-Quads can have a graph for each statement, so each must be small.
    __slots__ = ("statements", "left_out", "predicates", "periods", "classes", "cut_off")

    def __init__(self, statements: Iterable[Statement], account: Account) -> None:
        self.statements = list(dict.fromkeys(statements))
        self.left_out = account.left_out
        self.predicates = {predicate for _, predicate, _ in self.statements}
        self.periods: dict[Statement, tuple[Period, ...]] = {}
        self.classes: list[Term] = []
        self.cut_off: list[Term] = []

    def having(self, predicates: Collection[str]) -> list[Statement]:
        wanted = self.predicates.intersection(predicates)
        return [statement for statement in self.statements if statement[1] in wanted] if wanted else []

    def take(self, nodes: Collection[Term]) -> dict[Term, Details]:
        """Remove the statements of these nodes, and return them. A predicate that a node lacks has no values."""
        details: dict[Term, Details] = {node: defaultdict(list) for node in nodes}
        if details:
            for subject, predicate, value in self.statements:
                if subject in details:
                    details[subject][predicate].append(value)
                    self.cut_off.append(value)
            self.statements = [statement for statement in self.statements if statement[0] not in details]
        return details

    def keep(self, statements: list[Statement], reason: Reason) -> None:
        """Leave out the others for this reason."""
        self.left_out[reason] += len(self.statements) - len(statements)
        self.statements = statements
