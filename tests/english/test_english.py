import datetime
import random

import lemminflect
import pytest

from graphwriter.english import dates, dictionary, nouns, verbs


def test_the_tables_are_read_as_lemminflect_reads_them():
    for word in "go took children written lives better analyses ran feet studied".split():
        expected = {part.lower(): list(found) for part, found in lemminflect.getAllLemmas(word).items()}
        assert {part: dictionary.lemmas(word, part) for part in expected} == expected


@pytest.mark.parametrize(
    "pair",
    ["chairman/chairmen", "diagnosis/diagnoses", "species/species", "key person/key people", "runner-up/runners-up"]
    + ["place of birth/places of birth", "city served/cities served", "criterion/criteria", "CPU/CPUs"],
)
def test_plurals(pair):
    singular, plural = pair.split("/")
    assert nouns.plural(singular) == plural


@pytest.mark.parametrize(
    "phrase",
    ["an SSL link", "a urologist", "an honorary consul", "an 18-hole course", "a 180-day visa", "a European city"]
    + ["a UX designer", "an MRI scanner", "a YAML file", "a US state", "a university", "an heir", "a ukulele"]
    + ["a NASA probe", "an umbrella", "a one-off", "an X-ray", "a UK firm", "an uninhabited island"],
)
def test_the_article_goes_by_sound(phrase):
    assert nouns.with_article(phrase.partition(" ")[2]) == phrase


@pytest.mark.parametrize(
    ("phrase", "past", "plural", "negative"),
    [
        ("is led by", "was led by", "are led by", "is not led by"),
        ("flies to", "flew to", "fly to", "does not fly to"),
        ("has worked for", "worked for", "have worked for", "has not worked for"),
        ("phosphorylates", "phosphorylated", "phosphorylate", "does not phosphorylate"),
    ],
)
def test_verb_forms(phrase, past, plural, negative):
    assert (verbs.in_past(phrase), verbs.in_plural(phrase), verbs.negated(phrase)) == (past, plural, negative)


def test_a_year_first_date_may_have_slashes():
    assert dates.in_format("1970/04/09", "day-first") == "9 April 1970"
    assert [dates.read_date(text) for text in ("1970/14/09", "2020.01.15")] == [None, None]


def test_a_spelt_date_is_the_same_day():
    rng = random.Random(0)
    for _ in range(200):
        day = datetime.date.fromordinal(rng.randint(400_000, 800_000))
        for date_format, pattern in (("day-first", "%d %B %Y"), ("month-first", "%B %d, %Y")):
            assert datetime.datetime.strptime(dates.in_format(str(day), date_format), pattern).date() == day


@pytest.mark.parametrize("text", ["03/04/1950", "2011-12", "1950-02-30"])
def test_a_date_in_doubt_stays_as_typed(text):
    assert dates.in_format(text, "day-first") == text


def test_a_narrower_type_entails_a_wider_one_unless_its_modifier_undoes_that():
    assert nouns.entails("film actor", "actor")
    assert not any(nouns.entails(each, "president") for each in ("vice president", "former president", "president"))
