import io
import json
import os
import re
import socket

import pytest

from grading import storage
from grading.models import Job, Worker
from grading.services.scripts import add_script
from tests.grading.school import FAULTY
from tests.service.lesson import Lesson
from tests.service.site import PATIENCE, Browser, wait_until

NO_WORKERS = ("--scoring-workers", "0", "--model-workers", "0")


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_the_defaults_are_safe_and_ctrl_c_leaves_nothing_behind(new_site):
    with new_site(ZHUPI_SECRET_KEY="") as site:
        site.folder.mkdir(mode=0o755)
        site.start()
        browser = Browser(site)
        wait_until(lambda: browser.send("/health/?strict").status == 200)
        assert "Make the admin" in browser.open("/login/")
        assert "Traceback" not in browser.send("/no-such-page/").text
        assert browser.send("/setup/", Host="elsewhere.example").status == 400
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", site.port))
        assert len((site.folder / "secret-key").read_text()) >= 50
        assert [path for path in site.folder.rglob("*") if path.stat().st_mode & 0o077] == []
        assert "Cannot listen" in site.command("serve", "--port", str(site.port)).stderr

        with site.connected():
            workers = list(Worker.objects.values_list("pid", flat=True))
            site.stop()
            assert (site.process.returncode, len(workers), Worker.objects.count()) == (0, 2, 0)
        assert not any(map(is_running, workers))
        assert site.log.read_text().endswith("Stopped.\n") and "Traceback" not in site.log.read_text()


def test_host_prints_the_address_for_students_and_keeps_strangers_from_the_set_up(new_site):
    with new_site() as site:
        site.start("--host", "127.0.0.2", *NO_WORKERS)
        browser = Browser(site, host="127.0.0.2")
        assert browser.send("/setup/").status == 403
        assert browser.send(re.search(r"/setup/\?token=\w+", site.log.read_text())[0]).status == 200


def test_behind_https_the_deployment_check_is_clean_and_the_proxy_is_believed(new_site):
    with new_site(ZHUPI_URL="https://zhupi.example.edu") as site:
        check = site.command("check", "--deploy", "--fail-level", "WARNING")
        assert (check.returncode, check.stderr) == (0, "")
        site.start(*NO_WORKERS)
        browser = Browser(site)
        assert browser.send("/join/").headers["Location"] == "https://zhupi.example.edu/join/"
        assert json.loads(browser.open("/health/"))["status"] == "degraded"
        proxied = {"Host": "zhupi.example.edu", "X-Forwarded-Proto": "https", "Origin": "https://zhupi.example.edu"}
        response = browser.send("/join/", {"code": "WRONG"}, **proxied)
        assert "No course is open" in response.text
        assert "Secure" in response.headers["Set-Cookie"] and response.headers["Strict-Transport-Security"]


def test_a_worker_of_its_own_takes_both_queues_and_gives_its_job_back_when_stopped(new_site, tmp_path):
    with new_site() as site:
        site.start(*NO_WORKERS)
        # With outside services it shares no folder with the site, as on another host.
        outside = site.postgresql and site.environment["ZHUPI_BROKER_URL"]
        folder = tmp_path if outside else site.folder
        with site.connected():
            lesson = Lesson(site)
            lesson.the_rest_hand_in()
            worker = site.spawn("worker", "models", "scoring", "--data-dir", folder)
            try:
                lesson.settle()
                assert Browser(site).send("/health/?strict").status == 200
                script = lesson.script(lesson.hand_in(0, f"{FAULTY} SLOW"))
                wait_until((folder / "held").exists)
            finally:
                worker.terminate()
            assert worker.wait(PATIENCE) == 0
            assert list(script.jobs.values_list("state", "attempts")) == [(Job.State.QUEUED, 0)]
            assert lesson.assignment.scripts.exclude(machine_mark=None).count() == 5


def test_a_worker_fetches_a_model_from_a_storage_that_is_no_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    for content in (b"half", b"whole"):
        storage.put("trained/1/model/weights", io.BytesIO(content))
    copy = storage.local_copy("trained/1/model")
    assert {path.name: path.read_bytes() for path in copy.iterdir()} == {"weights": b"whole"}
    storage.remove("trained/1")
    with pytest.raises(FileNotFoundError, match="ZHUPI_FILES"):
        storage.local_copy("trained/1/model")


def test_a_worker_on_another_kind_of_processor_stands_by_and_then_takes_over(new_site):
    with new_site() as site:
        site.start("--model-workers", "0")
        with site.connected():
            lesson = Lesson(site)
            wait_until(Worker.objects.filter(arithmetic="int8").exists)
            other = site.spawn("worker", "scoring", STAND_IN_ARITHMETIC="float32")
            try:
                wait_until(lambda: "stands by" in site.log.read_text())
                lesson.the_rest_hand_in()
                lesson.settle()
                assert Worker.objects.get(pk__in=Job.objects.values("worker")).arithmetic == "int8"
                site.stop()
                add_script(lesson.assignment, lesson.lines[0], FAULTY)
                assert lesson.outcome() == [70] + [90] * 5
            finally:
                other.terminate()
                other.wait(PATIENCE)
