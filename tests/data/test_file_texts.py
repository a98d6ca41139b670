"""From a file to its text, through the command line. Each file stands for a way in which one can be misread."""

import json
from pathlib import Path

import pytest

from graphwriter.cli import main

FILES = Path(__file__).parents[1] / "fixtures" / "files"
ROME = ["Tom was born in Rome."]
ARTICLES = "an SSL, a UX, an honorary, an MRI, an uninhabited, a YAML, a US, a university, an heir, a ukulele"
# What each text must hold.
TEXTS = {
    "alt.ttl": ["Maud was born in Paris or Lyon."],
    "articles.ttl": [f" is {each}" for each in ARTICLES.split(", ")],
    "bool.rdf": ["Acme is open."],
    "bracketed.txt": ["Yarrow is a cure for colds and flu."],
    "coords.ttl": ["48.2, 48.2.", "3, 1, 3."],
    "custom.ttl": ["published in 1984", "costs 20."],
    "empty_list.ttl": ["Mira was born in Oslo."],
    "entity_table.csv": ["Tom was born in Rome in 1990.\nAnn was born in Oslo in 1985."],
    "first_row_is_data.csv": ["Invoice 1 is a value", "Ann"],
    "from_to_columns.csv": ["Ada Lovelace lived in London from 1815 to 1835."],
    "graphs.trig": ["Maud was born in Paris.\nMaud was born in Lyon."],
    "header_field.csv": ROME,
    "header_german.csv": ROME,
    "header_numbers.csv": ROME,
    "header_xy.csv": ["Aspirin treats pain."],
    "homonym.ttl": ["2,100,000 and its country is France. Another Paris has a population of 24,000"],
    "html.ttl": ["10⁶ m", "Unit 1, 23 High St"],
    "minimal_whitespace.nt": ["Mira knows Ivo."],
    "multiline.csv": ["The address of Acme is 1 High St Soho, London, UK."],
    "negated.tsv": ["Aspirin does not treat asthma."],
    "neo4j_edges.csv": ["Mira Holt was born in Oslo."],
    "numbered.txt": ["Yarrow treats colds and flu."],
    "owl_datarange.ttl": ["An adult is a person."],
    "owl_only.ttl": ["A herbivore is an animal and eats only plants."],
    "protege.owl": ["Mira was born in Oslo."],
    "reverse_edges.jsonl": ["Mira Holt works at Sarn."],
    "source_column.csv": ["Tom Reed was born in Rome. Ann Lee was born in Oslo."],
    "termperiod.ttl": ["on 3 February 2001", "its office is the Mayor of Oslo"],
    "utf16.txt": ["Zoë Müller was born in Köln, Germany."],
    "wd_bce.ttl": ["Gaius Varro was born in 428 BC."],
    "wd_century.ttl": ["Mira Holt was born in the 20th century."],
    "wd_deprecated.ttl": ["Maud Ferrant was born in 1968 and is 172 cm tall."],
    "wd_ended.ttl": ["Maud Ferrant was married to Ivo Brandt until 1995 and to Tom Reyes until 2005."],
    "wd_julian.ttl": ["William Shakespeare died on 23 April 1616 (Julian calendar)."],
    "wd_truthy.ttl": ["Maud Ferrant was born in 1968 and has a height of 172."],
    "wd_unit.ttl": ["Tower has a height of 1,454 feet."],
}


@pytest.fixture
def text_of(capsys):
    def run(path):
        assert not main(["generate", str(path), "--beam-size", "1"])
        return capsys.readouterr().out.strip()

    return run


@pytest.mark.parametrize("name", TEXTS)
def test_a_file_gives_its_text(name, text_of):
    text, parts = text_of(FILES / name), TEXTS[name]
    is_whole = len(parts) == 1 and parts[0][0].isupper()
    assert text == parts[0] if is_whole else all(part in text for part in parts), text


@pytest.mark.parametrize(("name", "cause"), [("cp1252.csv", "--encoding"), ("owlxml.owl", "OWL/XML is not supported")])
def test_a_refusal_names_its_cause(name, cause, capsys):
    assert main(["generate", str(FILES / name)]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    "content",
    [
        '"(Yarrow, treats, colds)"\n"(Yarrow, treats, flu)"\n',
        '"(Yarrow"," treats"," colds)"\n"(Yarrow"," treats"," flu)"\n',
        '"1. Yarrow";"treats";"colds"\r\n"2. Yarrow";"treats";"flu"\r\n',
    ],
)
def test_a_list_with_every_field_quoted(content, tmp_path, text_of):
    (path := tmp_path / "list.csv").write_text(content)
    assert text_of(path) == "Yarrow treats colds and flu."


@pytest.mark.parametrize(
    ("markup", "said"),
    [
        ({"modelYear": {"@type": "QuantitativeValue", "value": 2019}}, "2019"),
        (
            {"address": {"@type": "PostalAddress", "addressLocality": "Orn", "streetAddress": "1 Elm St"}},
            "1 Elm St, Orn",
        ),
        ({"aggregateRating": {"ratingValue": 8, "bestRating": 10}}, "is 8 out of 10"),
        ({"description": "Small. It fits anywhere."}, 'Dax is described as "Small. It fits anywhere."'),
    ],
)
def test_markup_of_a_web_page(markup, said, tmp_path, text_of):
    (path := tmp_path / "page.jsonld").write_text(
        json.dumps({"@context": "https://schema.org", "name": "Dax"} | markup)
    )
    assert said in text_of(path)


def test_an_id_that_fills_the_name_column_is_not_spoken(tmp_path, capsys):
    (nodes := tmp_path / "nodes.csv").write_text("id,name\nHGNC:1,ABC\nHGNC:2,HGNC:2\nHGNC:3,XYZ\n")
    (edges := tmp_path / "edges.csv").write_text("subject,predicate,object\nHGNC:1,binds,HGNC:2\nHGNC:1,binds,HGNC:3\n")
    assert not main(["generate", str(edges), "--nodes", str(nodes)])
    text = capsys.readouterr().out
    assert "XYZ" in text and "HGNC" not in text
