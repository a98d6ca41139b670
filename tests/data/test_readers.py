import io
import json
import random
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from graphwriter.data import limits
from graphwriter.data.example import Example
from graphwriter.data.readers import file_format, formats, read, stream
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
    lines = iter([LINE.encode()] * 3)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=lines))
    assert next(stream("-")) == Example(TRIPLES)
    assert len(list(lines)) == 2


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
