"""The closed word classes of English, and the verbs that commonly name a relation."""

import unicodedata


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


AUXILIARIES = _words("is are was were can cannot could will would may might must should does did")
POSSESSIVES = _words("has have had")
PREPOSITIONS = _words(
    "about above across after against along among around as at before behind below beside between "
    "by during for from in inside into near of on onto outside over since through to towards under "
    "until upon via with within without"
)
ARTICLES = _words("a an the")
PRONOUNS = _words("it he she they its his her their")
RELATIVES = _words("which who whose that where")
FUNCTION_WORDS = (AUXILIARIES | POSSESSIVES | PREPOSITIONS | ARTICLES | PRONOUNS | RELATIVES) | _words(
    "and also be been being both having s this these there them him"
)
# Words that join facts together and assert none.
NEUTRAL_WORDS = (ARTICLES | POSSESSIVES | RELATIVES) | _words(
    "is are was were can be been being having and also both it its they their them this these there 's ’s "
    "of in on at to for from by with as within called named known namely well while whilst include includes "
    "including one additionally"
)
_GENDERED = _words(
    "he she him his her hers himself herself man woman men women wife husband mother father son daughter "
    "brother sister actress chairman chairwoman crewman spokesman spokeswoman"
)
_NUMBER_WORDS = _words(
    "zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand "
    "million billion"
)
# In the singular.
_UNITS = _words(
    "m metre meter km kilometre kilometer mm cm millimetre millimeter centimetre centimeter ft foot feet inch inches "
    "yard mile g gram kg kilo kilogram lb pound oz ounce ton tonne litre liter ml cc gallon dollar euro cent "
    "h hr hour min minute sec second day mph kph knot square sq cubic acre hectare degree kelvin celsius "
    "fahrenheit watt kw hp calorie kcal per percent % °"
)
# Without one of these, the noun after it names something else.
ESSENTIAL_MODIFIERS = _words(
    "vice deputy assistant associate acting interim honorary prime backup reserve former ex previous step half co sub"
)
ORDINALS = {"1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth", "5th": "fifth"}
ADVERBS = _words("also first last not never often only once currently formerly previously originally")
MONTHS = ("January February March April May June July August September October November December").split()

# In the past tense these are said of the subject: "died in", never "was died in".
INTRANSITIVE_VERBS = _words(
    "agree appear apply arrive begin belong come compete consist contribute collaborate debut depend die "
    "disband emigrate end enrol exist fall fight finish flow fly go graduate grow happen interact join lie "
    "live lose migrate move occur open close originate participate perform play qualify race refer reside "
    "result retire return rise run serve sing sink star start stay study teach travel vote win work"
)
# These name an event, so their passive is in the past: "was founded by", but "is owned by".
EVENT_VERBS = _words(
    "acquire add air announce appoint award bear build bury cancel christen commission complete compose "
    "construct create decommission defeat demolish design destroy develop direct discover dissolve draft "
    "draw edit educate elect establish film form found inaugurate incorporate influence introduce invent "
    "issue kill launch lay list modify nominate paint precede premiere present produce publish raise record "
    "register release rename renovate replace select sign succeed train translate update withdraw write"
)
VERBS = (
    INTRANSITIVE_VERBS
    | EVENT_VERBS
    | _words(
        "accept adjoin administer admire advise affect allow attack attend beat bind block border buy call "
        "carry catalyse cause chair cite coach command comprise connect consume contain contradict control "
        "convert cover cross cure decrease define deliver depict derive describe detect dislike distribute "
        "drive eat employ enable encode enhance equal exceed exclude export express extend feature feed "
        "follow fund give govern hate head help hire hold host implement imply import improve include "
        "increase induce inherit inhibit inspire invest involve know lack lead like link love maintain make "
        "manage manufacture marry measure meet mention mentor need offer operate orbit outperform overlap "
        "oversee own pay power prefer prevent protect provide read receive recommend reduce regulate relate "
        "report represent require resemble see sell send share ship show solve speak sponsor store supersede "
        "supervise supply support suppress surround take target test treat trigger trust use visit want wear"
    )
)
# Standing alone, these are plural nouns sooner than verbs.
NOUNS_FIRST = _words(
    "results works races starts ends finishes returns moves votes studies lives fights falls rises awards "
    "records releases designs films issues lists links reports tests signs forms drafts ships stores "
    "drawings commissions edits updates attacks coaches chairs funds shares shows visits wins runs"
)
# Each is a base form, a past tense and a past participle.
_IRREGULAR = _words(
    "bear/bore/born beat/beat/beaten become/became/become begin/began/begun bind/bound/bound build/built/built "
    "buy/bought/bought choose/chose/chosen come/came/come draw/drew/drawn drive/drove/driven eat/ate/eaten "
    "fall/fell/fallen feed/fed/fed fight/fought/fought fly/flew/flown give/gave/given go/went/gone "
    "grow/grew/grown hold/held/held know/knew/known lay/laid/laid lead/led/led lose/lost/lost make/made/made "
    "meet/met/met pay/paid/paid rise/rose/risen run/ran/run see/saw/seen sell/sold/sold send/sent/sent "
    "show/showed/shown sing/sang/sung sink/sank/sunk speak/spoke/spoken take/took/taken teach/taught/taught "
    "wear/wore/worn win/won/won withdraw/withdrew/withdrawn write/wrote/written"
)
IRREGULAR_VERBS = [forms.split("/") for forms in sorted(_IRREGULAR)]


def asserts(word: str) -> bool:
    """Whether a word in lower case gives a gender, a number or a unit, which only the graph can supply."""
    is_unit = word in _UNITS or word.removesuffix("s") in _UNITS or unicodedata.category(word[0]) == "Sc"
    return is_unit or word in _GENDERED or word in _NUMBER_WORDS


def present_tense(verb: str) -> str:
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")


def _with_suffix(verb: str, suffix: str) -> set[str]:
    """The spellings that a regular verb may take: liked, starred, carried."""
    stems = {verb, verb.removesuffix("e"), verb + verb[-1], verb[:-1] + "i" if verb[-1] == "y" else verb}
    return {stem + suffix for stem in stems}


PRESENT = {present_tense(verb): verb for verb in VERBS}
GERUNDS = {form: verb for verb in VERBS for form in _with_suffix(verb, "ing")}
_REGULAR_PAST = {form: verb for verb in VERBS for form in _with_suffix(verb, "ed")}
PAST = _REGULAR_PAST | {past: verb for verb, past, _ in IRREGULAR_VERBS}
PARTICIPLES = _REGULAR_PAST | {participle: verb for verb, _, participle in IRREGULAR_VERBS} | {"found": "find"}


def _regular_participle(verb: str) -> str:
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + "ied"
    doubles = verb in ("star", "ship", "occur", "refer", "prefer", "control", "cancel", "enrol")
    return verb.removesuffix("e") + verb[-1] * doubles + "ed"


_PARTICIPLE_OF = {verb: _regular_participle(verb) for verb in VERBS} | {v: p for v, _, p in IRREGULAR_VERBS}


def participle_of(noun: str) -> str | None:
    """The past participle of the verb that a noun is made from: publisher, creator, completion."""
    if noun.endswith("ation") and len(noun) > 7 and noun[:-5] not in VERBS and noun[:-5] + "e" not in VERBS:
        return noun[:-3] + "ed"
    for suffix in ("er", "or", "ers", "ors", "ation", "ion", "ment", "ing"):
        stem = noun.removesuffix(suffix)
        for verb in (stem, stem + "e") if stem != noun else ():
            if verb in VERBS:
                return _PARTICIPLE_OF[verb]
    return None


def is_participle(word: str) -> bool:
    return word in PARTICIPLES or (len(word) > 4 and word.endswith("ed") and not word.endswith("eed"))


def is_present_tense(word: str) -> bool:
    return word in PRESENT or word.endswith(("ulates", "ivates", "erates", "izes", "ifies", "yzes"))


def is_verb(word: str) -> bool:
    """Whether it can be the main verb of a clause."""
    return word in AUXILIARIES or word in POSSESSIVES or word in PRESENT or word in PAST


def is_plural(word: str) -> bool:
    return word in ("children", "people", "men", "women") or (
        len(word) > 3
        and word.endswith("s")
        and not word.endswith(("ss", "us", "is", "ics", "alias"))
        and word not in ("series", "species", "news")
    )


def plural(noun_phrase: str) -> str:
    """The head noun made plural: "side effects", "places of birth", "cities served"."""
    parts = noun_phrase.split(" ")
    head = next((i - 1 for i, word in enumerate(parts) if i and (word in PREPOSITIONS or word[0] == "(")), -1)
    if head == -1 and len(parts) > 1 and is_participle(parts[-1]):
        head = -2
    word = parts[head]
    if word.isalpha() and word.isascii() and len(word) > 1 and not is_plural(word) and not is_participle(word):
        irregular = {"child": "children", "person": "people", "man": "men", "woman": "women"}
        parts[head] = irregular.get(word, word + "s" if word.endswith("o") else present_tense(word))
    return " ".join(parts)


def has_plural_head(noun_phrase: str) -> bool:
    return plural(noun_phrase) == noun_phrase and any(map(is_plural, noun_phrase.split(" ")))


def indefinite_article(word: str) -> str:
    first = word.split(" ")[0]
    if first.isupper() and len(first) <= 4:
        return "an" if first[0] in "AEFHILMNORSX" else "a"
    first = first.lower()
    has_vowel_sound = first.startswith(("a", "e", "i", "o", "u", "8", "hour", "honor", "honour", "heir"))
    return "an" if has_vowel_sound and not first.startswith(("uni", "use", "usa", "eu", "one", "ura")) else "a"


def join_list(items: list[str]) -> str:
    if len(items) == 1:
        return items[0]
    if any(", " in item or " and " in item for item in items):
        return "; ".join(items[:-1]) + "; and " + items[-1] if len(items) > 2 else " and ".join(items)
    return ", ".join(items[:-1]) + " and " + items[-1]


def name_head(name: str) -> str:
    """The word that decides whether a name takes "the": "university" in "University of Oslo (Norway)"."""
    return name.partition(" (")[0].partition(",")[0].partition(" of ")[0].rpartition(" ")[2].lower()
