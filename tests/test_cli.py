import io
import json
import os
import re
import subprocess
import sys

import pytest

from graphwriter import hub
from graphwriter.cli import main

GOOD = '{"triples": [["Orbrook", "country", "Vardonia"]]}\n'
UNKNOWN = '{"triples": [["Orbrook", "country", "Vardonia"], ["Orbrook", "favouriteFerry", "Gull"]]}\n'


@pytest.fixture
def run(capsys):
    def call(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call


def test_train_generate_and_evaluate(run, sample, tmp_path):
    test, model = sample / "test.jsonl", tmp_path / "run"
    status, out, err = run("train", sample / "train.csv", "--out", model, "--epochs", 1, "--set", "dim=16")
    assert (status, out) == (0, "") and "epoch 1" in err
    texts = run("generate", test, "--model", model)[1]
    assert len(texts.splitlines()) == len(test.read_text().splitlines())
    (tmp_path / "texts.txt").write_text(texts)
    direct = json.loads(run("evaluate", test, "--model", model, "--json")[1])
    by_file = json.loads(run("evaluate", test, "--predictions", tmp_path / "texts.txt", "--json")[1])
    assert direct["scores"]["all"]["bleu"] == by_file["scores"]["all"]["bleu"]
    assert (direct["text"], by_file["text"]) == ("checked", "predictions")
    assert run("evaluate", test, "--model", model, "--raw")[1].startswith("scored: raw")


def test_a_pretrained_model_leaves_nothing_on_standard_error_at_exit(run, sample, backbones, tmp_path):
    words = ["--out", tmp_path, "--pretrained", backbones["t5"], "--epochs", 1, "--set", "dim=16"]
    assert run("train", sample / "train.csv", *words)[0] == 0
    command = [sys.executable, "-m", "graphwriter", "generate", "-", "--model", tmp_path, "--raw"]
    result = subprocess.run(command, input=GOOD, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_each_run_fetches_each_part_of_a_pretrained_model_once(run, sample, backbones, tmp_path, monkeypatch):
    fetch, parts = hub.fetch, []
    monkeypatch.setattr(hub, "fetch", lambda name, part, **options: parts.append(part) or fetch(name, part, **options))
    for out in (tmp_path / "first", tmp_path / "second"):
        words = ["--out", out, "--pretrained", backbones["t5"], "--epochs", 1, "--set", "dim=16"]
        assert run("train", sample / "train.csv", *words)[0] == 0
    assert parts == ["AutoConfig", "AutoTokenizer", "AutoModelForSeq2SeqLM"] * 2


def test_standard_input_and_json(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GOOD.encode())))
    [sentence] = json.loads(run("generate", "-", "--json")[1])["sentences"]
    assert sentence["triples"] == [["Orbrook", "country", "Vardonia"]] and sentence["literal"] is False


def test_phrases_from_a_file(run, tmp_path):
    (tmp_path / "graph.jsonl").write_text(GOOD)
    (tmp_path / "phrases.json").write_text('{"country": "nestles in"}', encoding="utf-8-sig")
    assert "Orbrook nestles in" in run("generate", tmp_path / "graph.jsonl", "--phrases", tmp_path / "phrases.json")[1]


def test_wordings_are_listed_and_written_for_phrases_to_read_back(run, sample, tmp_path):
    data, file = sample / "test.jsonl", tmp_path / "wordings.json"
    status, out, _ = run("wordings", data, "--out", file)
    assert status == 0 and re.search(r"birthPlace +\d+ +table +\{s\} was born in \{o\} +\S.* was born in", out)
    assert run("generate", data, "--phrases", file, "--beam-size", 1) == run("generate", data, "--beam-size", 1)
    saved = file.read_text()
    assert "exists" in run("wordings", data, "--out", file)[2] and file.read_text() == saved


def test_paragraphs_stay_on_one_line_except_in_json(run, tmp_path):
    triples = [(f"Site {n}", "gauge", f"G{n}") for n in range(9)]
    (tmp_path / "graph.jsonl").write_text(json.dumps({"triples": triples}))
    assert run("generate", tmp_path / "graph.jsonl")[1].count("\n") == 1
    record = json.loads(run("generate", tmp_path / "graph.jsonl", "--json", "--max-facts", 8)[1])
    assert "\n\n" in record["text"] and record["omitted"] == [list(triples[-1])]


def test_output_before_a_bad_record_is_kept(run, tmp_path):
    (tmp_path / "graphs.jsonl").write_text(2 * GOOD + '{"triples": [["a", "b"]]}\n' + GOOD)
    status, out, err = run("generate", tmp_path / "graphs.jsonl")
    assert status == 1 and len(out.splitlines()) == 2 and "graphs.jsonl, line 3" in err


def test_per_entity_prints_a_json_line_for_each_subject(run, tmp_path):
    (tmp_path / "nodes.csv").write_text("id,called\n1,Zoë\n2,Köln\n3,Germany", encoding="cp1252")
    (tmp_path / "edges.csv").write_text('x,"how, exactly",y\n1,birthPlace,2\n2,country,3')
    words = ["generate", tmp_path / "edges.csv", "--nodes", tmp_path / "nodes.csv", "--name-column", "called"]
    words += ["--columns", "subject=x,predicate=how, exactly,object=y", "--encoding", "cp1252", "--per-entity"]
    _, out, progress = run(*words)
    first, second = map(json.loads, out.splitlines())
    assert "2/2" in progress
    assert first == {"entity": "Zoë", "text": "Zoë was born in Köln."} and second["entity"] == "Köln"
    record = json.loads(run(*words, "--json", "--entity", "Köln")[1])
    assert record["entity"] == "Köln" and record["sentences"][0]["triples"] == [["Köln", "country", "Germany"]]


def test_inspect(run, sample):
    out = run("inspect", sample / "train.jsonl")[1]
    assert "entities found in the references: 100.0%" in out and "target, with [copies]" in out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("generate empty.jsonl", "empty.jsonl"),
        ("generate absent.jsonl", "absent.jsonl"),
        ("generate good.jsonl --columns x", "KEY=VALUE"),
        ("generate good.jsonl --entity Nobody", "no entity 'Nobody'"),
        ("generate good.jsonl --model nowhere", "no model at nowhere"),
        ("generate good.jsonl --beam-sise 2", "--beam-sise"),
        ("generate good.jsonl --beam-size 0", "beam_size"),
        ("generate good.jsonl --device gpu", "cannot use the device"),
        ("generate good.jsonl --phrases good.jsonl", "good.jsonl"),
        ("train good.jsonl --out run", "good.jsonl, line 1: no text"),
        ("train good.jsonl --out run --set epocs=2", "Did you mean 'epochs'"),
        ("train good.jsonl --out run --set epochs", "KEY=VALUE"),
        ("train good.jsonl --out run --objective t2", "Choose from: cot"),
        ("train good.jsonl --out run --pretrained ./absent --encoder lstm", "needs a graph encoder"),
        ("evaluate good.jsonl", "no reference text"),
        ("evaluate good.jsonl --metrics blue", "Did you mean 'bleu'"),
        ("evaluate good.jsonl --predictions absent.txt", "absent.txt"),
        ("plot good.jsonl --out picture.doc", ".png"),
        ("plot good.jsonl --out picture.png --index 2", "no graph 2"),
    ],
)
def test_a_mistake_gets_one_message(run, tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.jsonl").touch()
    (tmp_path / "good.jsonl").write_text(GOOD)
    status, out, err = run(*command.split())
    assert status and not out and err.count("\n") == 1 and message in err


@pytest.mark.parametrize(
    ("command", "graph", "needed"),
    [
        ("--help", "", set()),
        ("generate -", GOOD, set()),
        ("generate - --device cpu --seed 1 --json", GOOD, set()),
        ("wordings -", UNKNOWN, set()),
        ("generate - --beam-size 1", UNKNOWN, set()),
        ("generate -", UNKNOWN, {"torch", "dgl"}),
    ],
    ids=["help", "table", "options", "wordings", "no choice", "network"],
)
def test_a_command_imports_only_the_heavy_modules_that_it_needs(command, graph, needed):
    words = [sys.executable, "-X", "importtime", "-m", "graphwriter", *command.split()]
    result = subprocess.run(words, input=graph, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    heavy = {"torch", "dgl", "sacrebleu", "transformers", "lemminflect", "rdflib", "openpyxl", "matplotlib"}
    # torch and DGL import these themselves.
    heavy |= set() if needed else {"numpy", "scipy", "networkx", "pandas", "requests", "tqdm"}
    assert result.stdout and imported & heavy == needed


def test_output_is_utf8_in_any_locale():
    graph = json.dumps({"triples": [["Łucja Øverås", "birthPlace", "北京"]]}).encode()
    words, locale = [sys.executable, "-m", "graphwriter", "generate", "-"], {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(words, input=graph, env=os.environ | locale, capture_output=True, check=True)
    assert result.stdout.decode().strip() == "Łucja Øverås was born in 北京."


def test_without_dgl_a_command_says_how_to_install_it(sample, tmp_path):
    code = "import sys; from graphwriter.cli import main; sys.modules['dgl'] = None; sys.exit(main())"
    words = ["train", sample / "train.csv", "--out", tmp_path / "run"]
    result = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True)
    assert result.returncode == 1 and result.stderr.endswith("run `graphwriter install-dgl`\n")


def test_install_dgl_runs_pip_only_if_dgl_is_missing_and_reports_its_failure(run, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.delenv("PIP_FIND_LINKS", raising=False)
    assert run("install-dgl") == (0, "", "")
    monkeypatch.setitem(sys.modules, "dgl", None)
    status, out, err = run("install-dgl")
    assert (status, out) == (1, "") and "pip could not install DGL" in err
