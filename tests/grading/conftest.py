import pytest

from tests.grading.school import FakeAnalyser, School, fake_mark, fake_mark_class


@pytest.fixture(autouse=True)
def scratch_settings(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    settings.MEDIA_ROOT = tmp_path / "files"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def fake_models(monkeypatch):
    from grading.tasks import scoring

    monkeypatch.setattr(scoring.models, "analyser", FakeAnalyser())
    monkeypatch.setattr(scoring.models, "next_attempt", 0)
    monkeypatch.setattr(scoring, "render", lambda finding, language: f"Check this word ({language}).")
    monkeypatch.setattr(scoring.marking, "mark_class", fake_mark_class)
    monkeypatch.setattr(scoring.marking, "mark_late", lambda analysis, frozen, scale: fake_mark(analysis, scale))
    monkeypatch.setattr(scoring.marking, "near_identical", lambda analyses: [])


@pytest.fixture
def school(db, fake_models):
    return School.found()


@pytest.fixture
def visit(client):
    """The test client, logged in as the given user."""

    def log_in(user):
        client.logout()
        if user:
            client.force_login(user)
        return client

    return log_in
