"""An admin's way from a corpus to drafts, through the pages and the model queue."""

import random
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from grading import storage
from grading.models import Job, LanguageModel, Translator
from grading.services import trained
from grading.tasks import scoring
from scoring import classic
from tests.grading.conftest import fake_models, school, scratch_settings  # noqa: F401
from tests.grading.school import set_work, work
from tests.translator import toy
from translator import config, trainer

WORDS = "we they read write the old new books letters"
LINES = [" ".join(random.Random(n).sample(WORDS.split(), 6)) for n in range(300)]


@pytest.fixture
def admin(client, school, monkeypatch):  # noqa: F811
    small = toy.job(None)
    monkeypatch.setitem(config.PRESETS, "attention-lstm", (small.architecture, small.regimen))
    client.force_login(school.admin)
    client.course = school.course
    return client


def upload(lines):
    return SimpleUploadedFile("corpus.txt", "\n".join(lines).encode())


def train(admin, pairs=None, **changes):
    values = {"name": "<Ours>", "source_lang": "zh", "target_lang": "de", "preset": "attention-lstm", "minutes": 5}
    corpus = upload(map("\t".join, pairs or toy.pairs()))
    return admin.post("/admin/models/translators/train/", values | {"corpus_file": corpus} | changes)


def act(admin, page, action):
    return admin.post(page, {"action": action}, follow=True).text


def ask_for_draft(admin):
    return set_work(admin.course, references=(), source="一 二", target_lang="de")


def on_step(monkeypatch, number, action):
    step = trainer.Trainer.step

    def stepping(self, progress):
        if self.steps == number:
            action()
        return step(self, progress)

    monkeypatch.setattr(trainer.Trainer, "step", stepping)
    monkeypatch.setattr("grading.tasks.translators.REPORT_SECONDS", 0)


def test_a_trained_translator_drafts_on_any_host_once_it_is_activated(admin, settings):
    page = train(admin).url
    assert Job.objects.get(kind=Translator.TASK).queue == "models"
    assert "not ready" in act(admin, page, "activate")
    work("models")
    shown = admin.get(page).text
    assert all(part in shown for part in ("<polyline", "BLEU", "&lt;Ours&gt;", "Use it for drafts"))
    assert not ask_for_draft(admin).jobs.exists()

    assert "In use" in act(admin, page, "activate")
    shutil.rmtree(settings.DATA_DIR / "cache")
    assignment = ask_for_draft(admin)
    work("models")
    assert list(assignment.references.values_list("text", "approved")) == [("green red", False)]


def test_a_cancelled_run_stops_and_resumes_from_its_checkpoint(admin, monkeypatch):
    page = train(admin).url
    with monkeypatch.context() as patch:
        on_step(patch, 60, lambda: act(admin, page, "cancel"))
        work("models")
    translator = Translator.objects.get()
    assert (translator.ready, len(translator.curve)) == (False, 1)
    assert "Resume" in admin.get(page).text

    on_step(monkeypatch, 0, lambda: pytest.fail("The run began again."))
    act(admin, page, "start")
    work("models")
    translator.refresh_from_db()
    assert (translator.ready, len(translator.curve)) == (True, 3)


def test_a_teacher_does_not_wait_for_training_to_end(admin, monkeypatch):
    page = train(admin).url
    work("models")
    act(admin, page, "activate")
    train(admin)
    asked, seen = [], []
    on_step(monkeypatch, 5, lambda: asked.append(ask_for_draft(admin)))
    on_step(monkeypatch, 6, lambda: seen.append(asked[0].references.count()))
    work("models")
    assert seen == [1]
    newer, older = Translator.objects.all()
    assert newer.trial["current"] == older.trial["scores"]
    trained.activate(newer)
    assert list(Translator.objects.filter(active=True)) == [newer]


def test_deleting_removes_the_files_but_not_while_the_model_is_wanted(admin, django_capture_on_commit_callbacks):
    page = train(admin).url
    assert "cannot be deleted" in act(admin, page, "delete")
    act(admin, page, "cancel")
    assert list(storage.names_in("trained"))
    with django_capture_on_commit_callbacks(execute=True):
        act(admin, page, "delete")
    assert not Translator.objects.exists()
    assert not list(storage.names_in("trained"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"pairs": toy.pairs(5)}, "at least 20"),
        ({"pairs": [("no translation",)]}, "no sentence pairs"),
        ({"target_lang": "zh"}, "two different"),
        ({"preset": "fine-tune"}, "No model ships"),
    ],
)
def test_an_unusable_request_is_explained(admin, changes, message):
    assert message in train(admin, **changes).text
    assert not Translator.objects.exists()


def test_a_pretrained_model_is_tried_and_then_drafts_for_its_pair(admin, tmp_path, monkeypatch):
    monkeypatch.setattr("grading.jobs.running.RETRY_SECONDS", ())
    pair = {"source_lang": "en", "target_lang": "de"}
    good, bad = (
        admin.post("/admin/models/translators/pretrained/", {"name": name, **pair}).url
        for name in ("google-t5/t5-small", tmp_path)
    )
    work("models")
    assert "could not be loaded" in admin.get(bad).text
    act(admin, good, "activate")
    assignment = set_work(admin.course, references=(), source="The house is small.", **pair)
    work("models")
    assert assignment.references.get().text == "Das Haus ist klein."


def add_language_model(admin, lines, lang="en"):
    return admin.post("/admin/models/languages/train/", {"name": "Ours", "lang": lang, "corpus_file": upload(lines)})


def test_marking_uses_an_admins_language_model_only_while_it_is_active(admin, monkeypatch):
    def in_use():
        with scoring.models.use() as analyser:
            return analyser.signature, classic.features(LINES[0], None, "en")["trigram"]

    monkeypatch.setattr(scoring, "models", type(scoring.models)())
    shipped = in_use()
    page = add_language_model(admin, LINES).url
    work("models")
    assert 1 < LanguageModel.objects.get().trial["perplexity"] < 15
    assert in_use() == shipped
    act(admin, page, "activate")
    ours = in_use()
    act(admin, page, "deactivate")
    assert in_use() == shipped
    assert ours[0] != shipped[0]
    assert ours[1] > shipped[1]


def test_too_little_text_or_the_wrong_language_is_refused(admin):
    assert "at least 200" in add_language_model(admin, LINES[:50] * 9).text
    assert "another language" in add_language_model(admin, LINES, "zh").text
