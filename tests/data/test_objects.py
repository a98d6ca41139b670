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
from graphwriter.errors import DataError

SAMPLE = Path(__file__).parents[2] / "datasets" / "sample"
TRIPLES = (("Ada", "born in", "London"), ("Ada", "code", "007"))
ROWS = [dict(zip(("subject", "predicate", "object"), triple, strict=True)) for triple in TRIPLES]
GRAPHS = {
    "example": lambda: Example(TRIPLES),
    "list": lambda: list(TRIPLES),
    "set": lambda: set(TRIPLES),
    "iterator": lambda: iter(TRIPLES),
    "array": lambda: numpy.array(TRIPLES),
    "dict": lambda: {"triples": TRIPLES},
    "rows": lambda: ROWS,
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
        (pandas.DataFrame(columns=["a", "b"]), "no subject column"),
        (pandas.DataFrame(ROWS).assign(id=[1, 2]), "hold 2"),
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
