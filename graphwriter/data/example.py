"""One graph with its texts: what every reader returns and every model takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graphwriter.data.typed import Period, TypedValue

# A predicate that starts with this states that the rest of it does not hold.
NEGATION = "not "


class Triple(NamedTuple):
    subject: str
    predicate: str
    object: str


@dataclass(frozen=True)
class Example:
    """Names are held as they are to be printed. Repeated triples and entities count once.

    Attributes:
        entities: Those given, which need not be in a triple, then the other subjects and objects.
        types: The type of each entity that has one.
        id: If it is the name of the first entity, a text opens with that entity.
        category: The topic, in a corpus that has topics.
        part: A subset that is also scored on its own, such as WebNLG's `seen` and `unseen`.
        benchmark: The corpus whose scoring recipe applies.
        origin: The file and record, for messages.
        names: The name of each entity whose string only tells it from a namesake: "Paris (2)" is named "Paris".
        values: The typed object of each triple whose source gives a type. Other objects are read from their strings.
        periods: When a triple holds, if its source says. It may hold more than once.
        features: A vector for each entity and each triple that the user's graph gives one.
        node_ids: The string of each entity by its id, where the source gives nodes ids.
    """

    triples: tuple[Triple, ...] = ()
    entities: tuple[str, ...] = ()
    types: Mapping[str, str] = field(default_factory=dict)
    title: str | None = None
    references: tuple[str, ...] = ()
    id: str | None = None
    category: str | None = None
    part: str | None = None
    benchmark: str | None = None
    origin: str = field(default="", compare=False)
    names: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    values: Mapping[Triple, TypedValue] = field(default_factory=dict, compare=False, repr=False)
    periods: Mapping[Triple, tuple[Period, ...]] = field(default_factory=dict, compare=False, repr=False)
    features: Mapping[str | Triple, Sequence[float]] = field(default_factory=dict, compare=False, repr=False)
    node_ids: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        triples = tuple(dict.fromkeys([each if type(each) is Triple else Triple(*each) for each in self.triples]))
        arguments = [name for subject, _, object_ in triples for name in (subject, object_)]
        object.__setattr__(self, "triples", triples)
        object.__setattr__(self, "entities", tuple(dict.fromkeys([*self.entities, *arguments])))
        object.__setattr__(self, "references", tuple(self.references))

    def name_of(self, key: str) -> str:
        """What a text calls the entity."""
        return self.names.get(key, key)

    @property
    def main_entity(self) -> str | None:
        """The entity that the graph is about, if its `id` says so."""
        return next((key for key in self.entities[:1] if self.id in (key, self.name_of(key))), None)
