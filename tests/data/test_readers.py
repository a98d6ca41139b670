import gzip
import io
import json
import os
import random
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from graphwriter.data import limits
from graphwriter.data.example import Example
from graphwriter.data.readers import base, file_format, formats, read, stream
from graphwriter.errors import ConfigError, DataError

SAMPLE = Path(__file__).parents[2] / "datasets" / "sample"
TRIPLES = (("Ada", "born in", "London"), ("Ada", "code", "007"))
RECORD = {"triples": TRIPLES}
ROWS = [dict(zip(("head", "relation", "tail"), triple, strict=True)) for triple in TRIPLES]
LINE = json.dumps(RECORD) + "\n"


def read_text(folder, text, name="data.jsonl", **options):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read(folder / name, **options)


@pytest.mark.parametrize(
    "text",
    [
        LINE,
        "\ufeff\r\n" + LINE.replace("\n", "\r\n\r\n"),
        json.dumps(RECORD, indent=2),
        json.dumps([RECORD], indent=2),
        json.dumps(TRIPLES),
        json.dumps([TRIPLES]),
        json.dumps(ROWS),
        json.dumps({"triples": ROWS}),
        json.dumps({"triples": [ROWS[0], TRIPLES[1]]}),
        f"```json\n{LINE}```",
        json.dumps({"triples": [" | ".join(triple) for triple in TRIPLES]}),
        "\n".join(map(json.dumps, TRIPLES)),
        "\n".join(map(json.dumps, ROWS)),
    ],
)
def test_every_json_shape_gives_the_same_graph(tmp_path, text):
    assert read_text(tmp_path, text, "data.json") == [Example(TRIPLES)]


def test_json_values_keep_their_spelling(tmp_path):
    [example] = read_text(tmp_path, '{"id": 0, "triples": [[" a ", "p", 1.50], ["a", "q", false]]}')
    assert example == Example((("a", "p", "1.50"), ("a", "q", "false")), id="0")


@pytest.mark.parametrize(
    "entities",
    [
        {"entities": ["x"], "types": {"x": "task"}},
        {"entities": {"x": "task"}},
        {"entities": [{"name": "x", "type": "task"}]},
    ],
)
def test_optional_keys(tmp_path, entities):
    record = {"title": "T", "text": "one", "references": ["two", ""], **entities}
    expected = Example(entities=("x",), types={"x": "task"}, title="T", references=("one", "two"))
    assert read_text(tmp_path, json.dumps(record)) == [expected]


def test_an_unused_key_is_reported_once(tmp_path, caplog):
    read_text(tmp_path, (json.dumps({**RECORD, "refrences": ["x"]}) + "\n") * 3)
    assert caplog.text.count("'refrences' is not used") == 1


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (b'{"triples": [["a", "b"]]}', "triple 1: expected"),
        (b'{"triples": [["a", "b", null]]}', "object is empty"),
        (b'{"triples": [["a", "b", NaN]]}', "object is empty"),
        (b'{"triples": [["a", "b", ["c"]]]}', "must be text"),
        (b'{"triples": [["a", "b", "\\ud800"]]}', "not text"),
        (b'{"triples": "a b c"}', "must be a list"),
        (b'{"triples": []}', "nothing to describe"),
        (b'{"tripels": [], "title": "T"}', "tripels"),
        (b'{"triples": [], "triples": []}', "twice"),
        (b'{"title": "T", "types": {"x": "y"}}', "not an entity"),
        (b'{"triples": [', "not valid JSON"),
        (b'{"title": "caf\xe9"}', "UTF-8"),
        (b"7", "expected"),
        pytest.param(b'{"title": "' + b"x" * 2001 + b'"}', "limit", id="long"),
        pytest.param(b"[" * 65 + b"]" * 65, "nested", id="deep"),
        pytest.param(b"[" * 100_000, "nested", id="very deep"),
    ],
)
def test_a_bad_record_names_its_line_and_keeps_those_before(tmp_path, bad, message):
    path = tmp_path / "data.jsonl"
    path.write_bytes(LINE.encode() + b"\n" + bad + b"\n" + LINE.encode())
    examples = stream(path)
    assert next(examples).origin == f"{path}, line 1"
    with pytest.raises(DataError, match=f"data.jsonl, line 3.*{message}"):
        next(examples)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.xml", "a.ttl", "a"])
@pytest.mark.parametrize("text", ["", "\ufeff \n\n"])
def test_an_empty_file_is_refused(tmp_path, name, text):
    with pytest.raises(DataError, match="is empty"):
        read_text(tmp_path, text, name)


def test_sources_that_cannot_be_read(tmp_path):
    with pytest.raises(DataError, match="No such file"):
        read(tmp_path / "absent.csv")
    with pytest.raises(DataError, match="The corpora are webnlg2017"):
        read("webnlg217:test")
    with pytest.raises(DataError, match="no file in this folder"):
        read(tmp_path)
    with pytest.raises(DataError, match="--format"):
        read_text(tmp_path, "some words", "notes")
    with pytest.raises(DataError, match="holds no graphs"):
        read_text(tmp_path, "[]")
    with pytest.raises(ConfigError, match="Did you mean 'csv'"):
        read(tmp_path, format="cvs")


def test_standard_input_is_read_no_further_than_needed(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as pipe, os.fdopen(writing, "wb", buffering=0) as producer:
        producer.write(LINE.encode())
        os.set_blocking(reading, False)
        monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=pipe))
        examples = stream("-")
        for _ in range(2):
            assert next(examples) == Example(TRIPLES)
            producer.write(LINE.encode())
        examples.close()
        assert not pipe.closed


@pytest.mark.parametrize("name", ["test.jsonl", "train.csv", "webnlg.xml", "agenda.json", "entity.ttl"])
def test_standard_input_needs_no_format(monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO((SAMPLE / name).read_bytes())))
    assert read("-") == read(SAMPLE / name)


def test_a_folder_is_read_in_sorted_order_and_says_what_it_left(tmp_path, caplog):
    (tmp_path / "b").mkdir()
    for name in ("c.csv", "b/z.csv", "a.csv", ".hidden.csv", "notes.md"):
        (tmp_path / name).write_text(f"{name},is,here")
    assert [example.entities[0] for example in read(tmp_path)] == ["a.csv", "b/z.csv", "c.csv"]
    assert "notes.md" in caplog.text


def test_a_new_format_is_one_registration(tmp_path, monkeypatch):
    monkeypatch.setitem(formats, "arrows", None)  # so that it is removed afterwards

    @file_format("arrows", ".arrows")
    def read_arrows(source):
        yield Example(tuple(line.split(" -> ") for _, line in source.filled_lines()))

    assert read_text(tmp_path, "a -> b -> c\n", "x.arrows") == [Example((("a", "b", "c"),))]


def test_training_limits():
    limits.check_training_example(Example(TRIPLES, references=("x" * limits.MAX_REFERENCE_CHARACTERS,)))
    for unit, example in {
        "triples": Example(tuple(("a", str(n), "b") for n in range(limits.MAX_TRAINING_TRIPLES + 1))),
        "entities": Example(entities=tuple(map(str, range(limits.MAX_TRAINING_ENTITIES + 1)))),
        "characters": Example(TRIPLES, references=("x" * (limits.MAX_REFERENCE_CHARACTERS + 1),)),
    }.items():
        with pytest.raises(DataError, match=unit):
            limits.check_training_example(example)


@pytest.mark.parametrize("name", ["test.jsonl", "train.csv", "webnlg.xml", "agenda.json", "entity.ttl"])
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, name):
    generator = random.Random(name)
    original = (SAMPLE / name).read_bytes()[:6000]
    refused = 0
    for _ in range(100):
        data = bytearray(original)
        start = generator.randrange(len(data))
        data[start : start + generator.randrange(30)] = generator.choices(b'"[]{}<>,:|\n\xff 1a', k=2)
        try:
            assert all(example.entities or example.title for example in read_text(tmp_path, bytes(data), name))
        except DataError as error:
            assert name in str(error)
            refused += 1
    assert refused


def test_reading_imports_no_heavy_library():
    heavy = {"torch", "dgl", "rdflib", "pandas", "networkx", "requests"}
    code = f"import sys, graphwriter.data.objects; print(sorted({heavy!r} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("name", ["test.jsonl", "train.csv", "webnlg.xml", "agenda.json", "entity.ttl"])
def test_every_format_can_be_gzipped_or_in_another_encoding(tmp_path, name):
    text = (SAMPLE / name).read_text(encoding="utf-8")
    expected = read(SAMPLE / name)
    assert read_text(tmp_path, gzip.compress(text.encode()), f"{name}.GZ") == expected
    assert read(tmp_path) == expected
    assert read_text(tmp_path, gzip.compress(text.encode("utf-16")), f"{name}.gz") == expected
    assert read_text(tmp_path, ("\ufeff" + text).encode("utf-16-be"), name) == expected
    assert read_text(tmp_path, text.encode("gb18030"), name, encoding="gb18030") == expected


@pytest.mark.parametrize(
    ("declared", "actual", "option"),
    [
        ("ISO-8859-1", "latin-1", None),
        ("UTF-16", "utf-16", None),
        ("UTF-16", "utf-8", None),
        ("UTF-8", "cp1252", "cp1252"),
    ],
)
def test_xml_reaches_its_parser_as_utf8(tmp_path, declared, actual, option):
    entry = "<entry><modifiedtripleset><mtriple>Köln | in | NRW</mtriple></modifiedtripleset></entry>"
    data = f'<?xml version="1.0" encoding="{declared}"?>{entry}'.encode(actual)
    assert read_text(tmp_path, data, "a.xml", encoding=option)[0].entities == ("Köln", "NRW")


def test_bytes_that_cannot_be_read(tmp_path, monkeypatch):
    for data, options, message in [
        ("a,b,c\nKöln,in,NRW".encode("cp1252"), {}, "line 2: not UTF-8.*--encoding"),
        ("a,b,c".encode("utf-16")[:-1], {}, "not UTF-16"),
        (b"a,b,c", {"encoding": "klingon"}, "unknown encoding"),
        (gzip.compress(b"a,b,c")[:-9], {}, "damaged gzip"),
    ]:
        with pytest.raises(DataError, match=message):
            read_text(tmp_path, data, "a.csv", **options)
    monkeypatch.setattr(base, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(DataError, match="unpacks to more than"):
        read_text(tmp_path, gzip.compress(b"a,b,c\n" * 10) * 2, "a.csv.gz")


def test_reverse_edges_are_stated_once_and_forwards(tmp_path, caplog):
    triples = [["A", "worksAt", "B"], ["B", "rev_worksAt", "A"], ["B", "rev_worksAt", "C"], ["B", "rev_share", "5"]]
    [example] = read_text(tmp_path, json.dumps({"triples": triples}))
    assert set(example.triples) == {("A", "worksAt", "B"), ("C", "worksAt", "B"), ("B", "rev_share", "5")}
    assert "reverse edges: 1" in caplog.text


def test_a_triple_object_inside_a_graph_can_be_negated(tmp_path):
    [example] = read_text(tmp_path, json.dumps({"triples": [ROWS[0] | {"negated": True}, ROWS[1]]}))
    assert example.triples == (("Ada", "not born in", "London"), TRIPLES[1])


@pytest.mark.parametrize("seed", range(5))
def test_per_entity_and_entity_agree_with_filtering(tmp_path, seed):
    generator = random.Random(seed)
    triples = list(dict.fromkeys(tuple(generator.choice(own) for own in ("ABC", "pq", "ABCD")) for _ in range(15)))
    text = "id,subject,predicate,object\n" + "".join(f"{n},{s},{p},{o}\n" for n, (s, p, o) in enumerate(triples))
    parts = read_text(tmp_path, text, "a.csv", per_entity=True)
    assert [part.id for part in parts] == list(dict.fromkeys(s for s, _, _ in triples))
    for part in parts:
        assert list(part.triples) == [triple for triple in triples if triple[0] == part.id]
        [about] = read(tmp_path / "a.csv", entity=part.id.lower())
        assert set(about.triples) == {triple for triple in triples if part.id in triple}
        assert read(tmp_path / "a.csv", entity=part.id, per_entity=True) == [part]


def test_an_entity_is_found_in_any_graph_of_any_file(tmp_path):
    (tmp_path / "a.csv").write_text("Bo,knows,Cy")
    (tmp_path / "b.jsonl").write_text('{"triples": [["Di", "knows", "Ada"]]}\n' + LINE)
    assert [example.triples for example in read(tmp_path, entity="Ada")] == [TRIPLES]
    assert [example.triples for example in read(tmp_path, entity="London")] == [TRIPLES[:1]]
    with pytest.raises(DataError, match="no entity 'Londn'. Did you mean 'London'"):
        read(tmp_path / "b.jsonl", entity="Londn")


def test_table_options_are_refused_where_they_would_do_nothing():
    with pytest.raises(DataError, match="are for tables"):
        read(SAMPLE / "webnlg.xml", name_column="x")
    with pytest.raises(ConfigError, match="Did you mean 'subject'"):
        read(SAMPLE / "train.csv", columns={"subjet": "x"})
