import io
import random

import pytest
from django.core.management import CommandError, call_command

from language import words
from tests.translator import toy
from translator import drafting, entities, lexicon, names, vocabulary
from translator.config import Card
from translator.drafting import Draft
from translator.engine import TrainedEngine
from translator.mending import MendingEngine
from translator.model import Model
from translator.normalising import normalised
from translator.vocabulary import UNKNOWN_MARK


def transliterate(monkeypatch, source_lang, target_lang, text):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    call_command("transliterate", "--from", source_lang, "--to", target_lang, stdout=(output := io.StringIO()))
    return output.getvalue()


@pytest.mark.parametrize(
    ("source_lang", "target_lang", "text", "spelt"),
    [
        ("en", "as", "Guwahati\r\n\r\nBORA, 1998\n", "গুৱাহাটী\n\nবৰা, 1998\n"),
        ("as", "en", "বৰা", "bora\n"),
        ("en", "ml", "Kóchi", "കൊച്ചി\n"),
        ("ml", "en", "രാമൻ രാമന്\u200d", "raman raman\n"),
        ("zh", "en", "马丁·安德森\n馬丁", "martin anderson\nmartin\n"),
    ],
)
def test_the_command_respells_words_and_keeps_all_else(monkeypatch, source_lang, target_lang, text, spelt):
    assert transliterate(monkeypatch, source_lang, target_lang, text) == spelt


def test_the_command_names_the_pairs_that_ship_and_refuses_what_is_no_word(monkeypatch):
    with pytest.raises(CommandError, match="en to ml"):
        transliterate(monkeypatch, "en", "ru", "word")
    with pytest.raises(CommandError, match="more than 60"):
        transliterate(monkeypatch, "en", "ml", "a" * 10_000)
    assert transliterate(monkeypatch, "en", "ml", "") == ""


def test_a_lexicon_knows_its_words_and_their_beginnings_in_any_form_and_few_others(tmp_path):
    lexicon.save([f"അവന്\u200d Word{n}" for n in range(500)], "ml", tmp_path)
    known = lexicon.Lexicon(tmp_path)
    assert known.gain("അവൻ") == lexicon.WORD
    assert known.gain("WORD49") == lexicon.WORD + 2 * lexicon.BEGINNING
    assert known.gain("word49s") == 2 * lexicon.BEGINNING
    assert sum(known.gain(str(n)) > 0 for n in range(1000)) < 40


def test_the_recogniser_finds_people_and_places_but_not_nationalities():
    (found,) = entities.find(["The Indian writer Anita Desai lived in Calcutta."], "en")
    assert [name.text for name in found] == ["Anita Desai", "Calcutta"]


def test_a_name_takes_its_standard_form_then_the_dictionarys_and_then_its_sound():
    assert names.render(["Germany", "Red Cross", "Raman"], "en", "ml", {"red cross": "റെഡ് ക്രോസ്"}) == {
        "Germany": "ജർമ്മനി",
        "Red Cross": "റെഡ് ക്രോസ്",
        "Raman": "രാമൻ",
    }
    assert names.render(["ജർമ്മനിയിൽ", "രാമന്റെ"], "ml", "en", {}) == {"ജർമ്മനിയിൽ": "Germany", "രാമന്റെ": "Raman"}


def mended(monkeypatch, source, written, looks, langs=("en", "ml"), glossary=None, dictionary=None):
    """`looks` gives, for each word that the model wrote, the place of the source word that it looked at."""
    ours, theirs = words.words(normalised(source, langs[0]), langs[0]), words.words(written, langs[1])
    draft = Draft(written, 0.5, [], [(*ours[place][1:], *word[1:]) for place, word in zip(looks, theirs, strict=True)])
    monkeypatch.setattr(TrainedEngine, "translate", lambda *given: [draft])
    known = vocabulary.learn(["He She met visited in the yesterday Jesus അവൻ പോയി"], 64, "words", langs[0])
    card = Card(source_lang=langs[0], target_lang=langs[1], architecture=toy.job(None).architecture, carries=False)
    (result,) = MendingEngine(Model(card, known, known), None, dictionary or {}).draft([source], glossary or {})
    return result


def test_a_name_replaces_the_word_that_looked_at_it_and_the_alignment_follows(monkeypatch):
    draft = mended(monkeypatch, "He visited Germany yesterday", "അവൻ മിസ്രയീം കണ്ടു", [0, 2, 1])
    assert draft.text == "അവൻ ജർമ്മനി കണ്ടു"
    assert [(a, draft.text[c:d]) for a, _, c, d in draft.alignment] == [(0, "അവൻ"), (11, "ജർമ്മനി"), (3, "കണ്ടു")]


def test_a_name_that_no_word_looked_at_is_put_in(monkeypatch):
    assert mended(monkeypatch, "He met Raman", "അവൻ കണ്ടു.", [0, 1]).text == "അവൻ കണ്ടു രാമൻ."


def test_a_name_that_the_model_knows_or_the_glossary_gave_is_left(monkeypatch):
    assert mended(monkeypatch, "He met Jesus", "അവൻ യേശു", [0, 2]).text == "അവൻ യേശു"
    assert mended(monkeypatch, "He met Raman", "അവൻ ശ്രീ", [0, 2], glossary={"Raman": "ശ്രീ"}).text == "അവൻ ശ്രീ"


def test_with_no_recogniser_for_the_source_the_drafts_names_lead_back_to_it(monkeypatch):
    draft = mended(monkeypatch, "അവന്\u200d ജർമ്മനിയിൽ പോയി", "He went to Egypt", [0, 2, 2, 1], ("ml", "en"))
    assert draft.text == "He went to Germany"
    assert draft.alignment[0] == (0, 5, 0, 2)


def test_an_unknown_word_goes_to_the_dictionary_and_then_to_transliteration(monkeypatch):
    written = f"അവൻ {UNKNOWN_MARK} {UNKNOWN_MARK}"
    draft = mended(monkeypatch, "He met kamala teachers", written, [0, 2, 3], dictionary={"Teachers": "അധ്യാപകർ"})
    assert draft.text == "അവൻ കമല അധ്യാപകർ"


def test_whatever_attention_says_no_mark_is_left_and_links_stay_inside_the_texts(monkeypatch):
    monkeypatch.setattr(entities, "find", lambda texts, lang: [[] for _ in texts])
    chance = random.Random(0)
    for _ in range(60):
        source = chance.choices(["He", "met", "Germany", "New Zealand", "zorp", "12", "the,"], k=chance.randint(1, 6))
        source = " ".join(["She", *source])
        written = chance.choices(["അവൻ", "കണ്ടു", UNKNOWN_MARK], k=chance.randint(1, 6))
        looks = chance.choices(range(len(source.split())), k=len(written))
        draft = mended(monkeypatch, source, " ".join(written), looks)
        assert UNKNOWN_MARK not in draft.text
        assert draft.text == " ".join(draft.text.split())
        assert all(source[a:b].strip() and draft.text[c:d] == draft.text[c:d].strip() for a, b, c, d in draft.alignment)


def test_the_shipped_model_keeps_its_own_wording_for_countries():
    sentences = ["波兰法律不允许这样做。", "美国和英国都同意了。"]
    plain, mended = ([d.text for d in drafting.load("zh", "en", mend=mend).draft(sentences)] for mend in (False, True))
    assert mended == plain
