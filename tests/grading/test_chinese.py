"""The Simplified Chinese catalogue. When one of these fails, run `make messages` and translate what is new."""

import gettext
import re
import shutil
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from django.core.management import call_command
from django.utils import translation

from grading.files import columns
from grading.templatetags.zhupi import language_label
from language.languages import NAMES
from tests.browser.driving import CHECKOUT, needs
from tests.grading.addresses import furnish, visits

CATALOGUE = Path("grading/locale/zh_Hans/LC_MESSAGES/django.po")
HAN = re.compile("[\u4e00-\u9fff]")


def messages(root):
    with (root / CATALOGUE).open("rb") as file:
        return [message for message in read_po(file) if message.id]


def test_every_message_in_the_source_is_translated(tmp_path, monkeypatch, settings):
    needs(shutil.which("xgettext"), "Install GNU gettext.")
    for folder in ("grading", "templates"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "grading/locale"]
    call_command("makemessages", locale=["zh_Hans"], verbosity=0)
    assert [each.id for each in messages(tmp_path) if each.fuzzy or not any(each.string)] == []


def test_the_compiled_catalogue_is_up_to_date_and_keeps_every_placeholder():
    with (CHECKOUT / CATALOGUE.with_suffix(".mo")).open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for each in messages(CHECKOUT):
        if each.pluralizable:
            english, chinese, found = each.id[1], each.string[0], compiled.ngettext(*each.id, 2)
        else:
            english, chinese = each.id, each.string
            found = compiled.pgettext(each.context, english) if each.context else compiled.gettext(english)
        assert found == chinese
        assert set(re.findall(r"%\(\w+\)", chinese)) == set(re.findall(r"%\(\w+\)", english))


def test_every_language_has_a_chinese_name():
    with translation.override("zh-hans"):
        assert [code for code in NAMES if not HAN.search(language_label(code))] == []


@pytest.mark.parametrize("name", [name for name, value in vars(columns).items() if isinstance(value, columns.Column)])
def test_a_column_is_found_under_the_chinese_heading_that_the_site_gives_it(name):
    column = getattr(columns, name)
    with translation.override("zh-hans"):
        assert column.find([columns.heading_key(str(column.label))]) == [0], str(column.label)


def test_no_page_has_an_english_button_label_or_column_heading(school, visit):
    english = {}
    for route, url, name in visits(furnish(school)):
        response = visit(getattr(school, name)).get(url, headers={"accept-language": "zh-CN"})
        if response.status_code == 200 and response["Content-Type"].startswith("text/html"):
            texts = re.findall(r"<(?:button|label|th|summary|legend)\b[^>]*>([^<]+)<", response.text)
            found = {text.strip() for text in texts if re.search("[a-z]{3}", text) and not HAN.search(text)}
            english |= dict.fromkeys(found - {"English"}, route)
    assert english == {}
