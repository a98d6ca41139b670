import csv
import io
import json
import random

import pytest

from graphwriter.data.example import Example
from graphwriter.data.readers import read
from graphwriter.errors import DataError

GRAPH = Example((("Zoë", "code", "007"), ("NA", "size", "1,5")))


@pytest.fixture
def table(tmp_path):
    def read_table(text, name="data.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return read(tmp_path / name)

    return read_table


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Zoë,code,007\nNA,size,"1,5"'),
        ("a.CSV", '\ufeffSubject,Predicate,Object\r\nZoë,code,007\r\n,,\r\nNA,size,"1,5"\r\n'),
        ("a.csv", 'Zoë,code,007,\rNA,size,"1,5",\r'),
        ("a.csv", 'Zoë , code , 007\n"NA" , "size" , "1,5" \n'),
        ("a.csv", "sep=;\nZoë;code;007\nNA;size;1,5"),
        ("a.csv", "My facts;;\n\ntail;head;relation\n007;Zoë;code\ntail;head;relation\n1,5;NA;size"),
        ("a.csv", ',source,label,target,weight\n0,Zoë,code,007,1\n1,NA,size,"1,5",2'),
        ("a.csv", 'subject,link,object\nZoë,code,007\nNA,size,"1,5"'),
        ("a.tsv", "Zoë\tcode\t007\nNA\tsize\t1,5\n"),
        ("a.txt", "Zoë\tcode\t007\nNA\tsize\t1,5\n"),
        ("a.txt", "# facts\nZoë | code | 007\n\nNA|size|1,5\n"),
        ("a.txt", "| Zoë | code | 007 |\n| NA | size | 1,5 |"),
        ("a", "```\n| s | p | o |\n|:--|---|--:|\n| Zoë | code | 007 |\n| NA | size | 1,5 |\n```"),
    ],
)
def test_files_as_people_save_them(table, name, text):
    assert table(text, name) == [GRAPH]


def test_quotes_typed_between_tabs_stay(table):
    assert table('a\tis\t"Big" Al\nb\tsize\t5"', "a.tsv")[0].entities == ("a", '"Big" Al', "b", '5"')


def test_a_no_break_space_makes_no_second_entity(table):
    assert table("New York,p,a\nNew\xa0York,q,a")[0].entities == ("New York", "a")


def test_ids_group_rows_and_texts_become_references(table):
    first, second = table(
        "graph id,subject,predicate,object,text,text2,subject type\n"
        "b,A,p,B,One.,Uno.,person\n,A,q,C\na,D,p,E,Two.\nb,A,r,D,One.\nb,,,,Eins."
    )
    assert (first.id, len(first.triples), first.references) == ("b", 3, ("One.", "Uno.", "Eins."))
    assert first.types == {"A": "person"}
    assert second == Example((("D", "p", "E"),), references=("Two.",), id="a")
    assert second.origin.endswith("line 4")


def test_without_ids_rows_that_share_a_text_are_a_graph(table, caplog):
    examples = table("s,p,o,text,note\nA,p,B,One.\nA,q,C,One.\nD,p,E,Two.")
    assert [len(example.triples) for example in examples] == [2, 1]
    assert "no id column" in caplog.text and "not used: 'note'" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,c\na,in,Paris, France", "line 2.*double quotes"),
        ("s,p,o\na,in,Paris, France", "line 2.*double quotes"),
        ("s,p,o,text\na,b,c,\na,in,Paris, France,", "line 3.*double quotes"),
        ("a,b,c\na,b", "line 2: expected subject"),
        ("a,b,c\na,,c", "line 2: the predicate is empty"),
        ('a,b,c\na,b,"c\nd,e,f', "line 2.*must end with"),
        ('a,b,"c\nd,e,5"\n', "line 1.*not closed"),
        ("id,s,p,o\n,a,b,c", "line 2: the id column is empty"),
        ("s,p,o,o\na,b,c,d", "more than one column"),
        ("a,b,c\nsubject,predicate,object", "line 2.*above"),
        ("Paris, France;size;1,5", "could be the separator"),
        ("subject,predicate,object", "holds no graphs"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(table, text, message):
    with pytest.raises(DataError, match=message):
        table(text)


def test_a_large_file_is_one_graph(table):
    assert len(table("".join(f"a{n},p,a{n + 1}\n" for n in range(12_000)))[0].triples) == 12_000


@pytest.mark.parametrize("seed", range(10))
def test_any_names_survive_every_delimiter_and_json(table, seed):
    generator = random.Random(seed)

    def name():
        return "".join(generator.choices("aé杰😀\u0301\"',;|#\\<0. ", k=generator.randint(1, 8))).strip() or "x"

    triples = tuple((name(), name(), name()) for _ in range(20))
    for delimiter in ",;\t|":
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows([("subject", "predicate", "object"), *triples])
        assert table(text.getvalue()) == [Example(triples)]
    assert table(json.dumps({"triples": triples}, ensure_ascii=False), "a.jsonl") == [Example(triples)]
