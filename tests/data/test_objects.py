import collections
import datetime
import itertools
from pathlib import Path

import networkx
import numpy
import pandas
import pytest
import rdflib

from graphwriter.data.example import Example
from graphwriter.data.objects import as_example, as_examples, to_networkx
from graphwriter.data.readers import read
from graphwriter.data.typed import Date, Flag, Period, Quantity, Verbatim
from graphwriter.errors import DataError

SAMPLE = Path(__file__).parents[2] / "datasets" / "sample"
TRIPLES = (("Ada", "born in", "London"), ("Ada", "code", "007"))
ROWS = [dict(zip(("subject", "predicate", "object"), triple, strict=True)) for triple in TRIPLES]
Edge = collections.namedtuple("Edge", "tail head relation")
GRAPHS = {
    "example": lambda: Example(TRIPLES),
    "list": lambda: list(TRIPLES),
    "set": lambda: set(TRIPLES),
    "iterator": lambda: iter(TRIPLES),
    "array": lambda: numpy.array(TRIPLES),
    "dict": lambda: {"triples": TRIPLES},
    "rows": lambda: ROWS,
    "named tuples": lambda: [Edge(o, s, p) for s, p, o in TRIPLES],
    "a frame's tuples": lambda: list(pandas.DataFrame(ROWS).itertuples()),
    "frame": lambda: pandas.DataFrame(ROWS)[["object", "subject", "predicate"]],
    "unnamed frame": lambda: pandas.DataFrame(TRIPLES),
    "digraph": lambda: networkx.DiGraph([(s, o, {"relation": p}) for s, p, o in TRIPLES]),
    "multigraph": lambda: networkx.MultiDiGraph([(s, o, p, {}) for s, p, o in TRIPLES]),
}


@pytest.mark.parametrize("kind", GRAPHS)
def test_every_kind_of_graph_alone_and_among_others(kind):
    make, expected = GRAPHS[kind], Example(TRIPLES)
    assert as_example(make()) == expected
    assert list(as_examples(make())) == [expected]
    assert list(as_examples([make(), make()])) == [expected] * 2


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (False, "false"),
        (numpy.bool_(True), "true"),
        (numpy.float32(0.1), "0.1"),
        (datetime.date(1990, 1, 2), "1990-01-02"),
        (pandas.Timestamp("1990-01-02"), "1990-01-02"),
        (numpy.datetime64("1990-01-02", "ns"), "1990-01-02"),
        (" two\nlines ", "two lines"),
    ],
)
def test_one_triple_of_scalars(value, text):
    assert as_example(("a", "p", value)).triples == (("a", "p", text),)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ([], "nothing to describe"),
        (None, "expected triples"),
        ("data.csv", r"use read\(\)"),
        ([("a", "b")], "triple 1: expected"),
        ([("a", "b", "c"), "abc"], "triple 2: expected"),
        (Example((("a", "b", ""),)), "object is empty"),
        (Example((("a", "b", "c" * 3000),)), "limit"),
        (pandas.DataFrame([("a", "b", "c"), ("a", "b", pandas.NA)]), "row 2: the object is empty"),
        (pandas.DataFrame(columns=["a", "b"]), "--name-column"),
        (pandas.DataFrame(ROWS).assign(id=[1, 2]), "hold 2"),
        (pandas.DataFrame({"city": ["Oslo"], "country": ["Norway"], "population": [1]}), "--name-column"),
        (networkx.Graph([("a", "b")]), "undirected"),
        (networkx.DiGraph([("a", "b")]), "no 'predicate'"),
    ],
)
def test_bad_graphs(graph, message):
    with pytest.raises(DataError, match=message):
        as_example(graph)


def test_many_graphs_are_lazy_and_errors_name_the_position():
    examples = as_examples(itertools.chain([TRIPLES, [("a", "b")]], itertools.repeat(TRIPLES)))
    assert next(examples) == Example(TRIPLES)
    with pytest.raises(DataError, match="graph 2, triple 1"):
        next(examples)


def test_a_frame_and_a_path_give_what_the_file_does():
    path = SAMPLE / "train.csv"
    assert list(as_examples(pandas.read_csv(path))) == list(as_examples(path)) == read(path)
    assert list(as_examples(pandas.read_csv(path, index_col="id"))) == read(path)


def test_an_rdflib_graph_gives_what_its_file_does():
    path = SAMPLE / "entity.ttl"
    assert set(as_example(rdflib.Graph().parse(path)).triples) == set(read(path)[0].triples)


def test_networkx_there_and_back():
    example = Example(TRIPLES, ("alone",), {"Ada": "person"}, "Title", ("Text.",), "7")
    assert as_example(to_networkx(example)) == example


def test_labelled_dgl_graphs():
    import dgl
    import torch

    plain = dgl.graph(([0, 0], [1, 2]))
    with pytest.raises(DataError, match="entity_names"):
        as_example(plain)
    plain.entity_names = ["Ada", "London", "007"]
    with pytest.raises(DataError, match="relation_names"):
        as_example(plain)
    plain.edata["etype"], plain.relation_names = torch.tensor([1, 0]), ["code", "born in"]
    assert as_example(plain) == Example(TRIPLES)

    typed = dgl.heterograph({("person", "born in", "city"): ([0], [0])})
    typed.entity_names = {"person": ["Ada"], "city": ["London"]}
    [example] = as_examples([typed])
    assert (example.triples, example.types) == (TRIPLES[:1], {"Ada": "person", "London": "city"})


def test_a_frame_of_entities_keeps_its_types():
    frame = pandas.DataFrame(
        {
            "firm": ["Acme", "Sarn"],
            "opened": pandas.to_datetime(["1990-01-02", None]),
            "listed": [True, False],
            "zip": ["01234", None],
            "employees": [1990, None],
            "tags": [["old", "big"], []],
        }
    )
    acme, sarn = read(frame, name_column="firm")
    assert [triple.object for triple in acme.triples] == ["1990-01-02", "true", "01234", "1990", "old", "big"]
    assert list(as_example(acme).values.values()) == [Date(1990, 1, 2), Flag(True), Verbatim(), Quantity("1990")]
    assert (sarn.id, sarn.values) == ("Sarn", {("Sarn", "listed", "false"): Flag(False)})
    assert read(frame.set_index("firm"), name_column="firm") == [acme, sarn]
    assert list(as_examples(frame.rename(columns={"firm": "name"}))) == [acme, sarn]
    assert read(frame[:1].astype({"employees": int}).to_dict("records"), name_column="firm") == [acme]


def test_frames_of_nodes_and_edges():
    nodes = pandas.DataFrame({"id": [1, 2], "name": ["Ada", "London"]})
    edges = pandas.DataFrame({"src": [1], "dst": [2], "type": ["born in"]})
    assert read(edges, nodes=nodes)[0].triples == TRIPLES[:1]
    assert read(pandas.DataFrame(ROWS).assign(id=[1, 2]), per_entity=True) == [Example(TRIPLES, id="Ada")]


def test_networkx_attributes_are_facts_and_namesakes_stay_apart(caplog):
    graph = networkx.DiGraph()
    graph.add_node(1, name="Paris", country="France", pos=(0.1, 0.2))
    graph.add_node(2, name="Paris", country="Texas", type="town", vector=numpy.zeros(3))
    graph.add_edge("Ada", 2, relation="lives in", since=1990, weight=2)
    example = as_example(graph)
    lives = ("Ada", "lives in", "Paris (2)")
    assert example.triples == (("Paris", "country", "France"), ("Paris (2)", "country", "Texas"), lives)
    assert (example.names["Paris (2)"], example.types) == ("Paris", {"Paris (2)": "town"})
    assert example.periods == {lives: (Period(Date(1990, precision="year")),)}
    assert all(word in caplog.text for word in ("'pos'", "'vector'", "'weight'"))
    assert [part.id for part in read(graph, per_entity=True)] == ["Paris", "Paris", "Ada"]
    assert read(graph, entity="1")[0].triples == example.triples[:1]


def test_the_reverse_edges_of_a_dgl_graph_are_no_facts():
    import dgl

    graph = dgl.AddReverse()(dgl.heterograph({("person", "born in", "city"): ([0], [0])}))
    graph.entity_names = {"person": ["Ada"], "city": ["London"]}
    assert graph.num_edges() == 2 and as_example(graph).triples == TRIPLES[:1]
