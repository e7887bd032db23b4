import io
import zipfile

import pytest
from django.apps import apps
from django.core.files.base import ContentFile

from grading import backups, storage
from grading.models import Job, MachineMark, Network, Script, Worker
from grading.services import uploads
from grading.services.marks import give_mark
from grading.services.release import release_class
from tests.grading.school import FAULTY, GOOD, set_work
from tests.service.lesson import Lesson, at_once
from tests.service.site import Browser, wait_until

OPTIONS = ("--model-workers", "0")


def every_row():
    models = apps.get_app_config("grading").get_models(include_auto_created=True)
    rows = {model: list(model._base_manager.order_by("pk").values()) for model in models if model is not Worker}
    for job in rows[Job]:
        del job["woken_at"], job["lease_until"]
    return {model: [row | {"id": None} if model._meta.auto_created else row for row in rows[model]] for model in rows}


def every_file(site):
    folder = site.folder / "files"
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def source(new_site):
    with new_site() as site:
        site.start(*OPTIONS)
        yield site


def test_a_running_site_comes_back_whole_on_sqlite(source, new_site, settings, tmp_path):
    settings.MEDIA_ROOT = source.folder / "files"
    with source.connected():
        lesson = Lesson(source)
        script = lesson.script(lesson.hand_in(0, f"{FAULTY}\u2028“堃”"))
        lesson.the_rest_hand_in()
        Script.objects.filter(pk=script.pk).update(original=uploads.keep(lesson.course, "作业.txt", b"the original"))
        Network.objects.create(file=ContentFile(b"weights", "network"))
        storage.put("trained/1/model/weights.safetensors", io.BytesIO(bytes(range(256))))
        give_mark(script, lesson.teacher, 70)
        lesson.outcome()
        release_class(lesson.assignment, lesson.teacher)
        assert source.command("backup", tmp_path / "site.zip").returncode == 0
        before = every_row()
    with new_site(postgresql="") as copy:
        assert copy.command("restore", tmp_path / "site.zip").returncode == 0
        with copy.connected():
            assert every_row() == before
        assert every_file(copy) == every_file(source) and len(every_file(copy)) == 3
        assert "never overwrites" in copy.command("restore", tmp_path / "site.zip").stderr


def test_a_backup_made_during_hand_ins_has_every_earlier_receipt_and_goes_on_marking(source, new_site, tmp_path):
    with source.connected():
        lesson = Lesson(source)
        lesson.hand_in(0, f"{FAULTY} SLOW")
        wait_until((source.folder / "held").exists)
        lesson.the_rest_hand_in()
        earlier = dict(lesson.receipts)
        backup = source.spawn("backup", tmp_path / "site.zip")

        def keep_handing_in():
            while backup.poll() is None:
                lesson.hand_in(1, f"{GOOD} Attempt {len(lesson.receipts)}.")

        at_once(keep_handing_in, backup.wait)
    source.stop()
    with new_site() as copy:
        assert copy.command("restore", tmp_path / "site.zip").returncode == 0
        (copy.folder / "go").touch()
        copy.start(*OPTIONS)
        with copy.connected():
            lesson.receipts = earlier
            assert lesson.outcome() == [70] + [90] * 5
            receipt = Browser(copy, lesson.users[0]).hand_in(set_work(lesson.course).pk, GOOD)
            wait_until(MachineMark.objects.filter(script__receipt=receipt).exists)


def test_a_backup_overwrites_nothing_and_a_bad_one_restores_nothing(source, new_site, tmp_path):
    good, bad = tmp_path / "site.zip", tmp_path / "bad.zip"
    with source.connected():
        backups.back_up(good)
        with pytest.raises(backups.BackupError, match="exists already"):
            backups.back_up(good)
    assert good.stat().st_mode & 0o077 == 0
    whole = good.read_bytes()
    with zipfile.ZipFile(other := io.BytesIO(), "w") as zipped:
        zipped.writestr(backups.MANIFEST, '{"migrations": ["0099_later"]}')
    for data, complaint in [
        (b"", "not a Zhupi backup"),
        (whole[: len(whole) // 2], "damaged"),
        (whole[:100] + bytes(8) + whole[108:], "damaged"),
        (other.getvalue(), "another version"),
    ]:
        bad.write_bytes(data)
        with pytest.raises(backups.BackupError, match=complaint):
            backups.check(bad)
    with new_site(postgresql="") as empty:
        assert "There is no site" in empty.command("backup", tmp_path / "none.zip").stderr
        assert empty.command("restore", bad).returncode == 1
        assert not empty.folder.exists()
