import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.conf import settings
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from grading.models import Course, JoinRequest, ResetCode, User
from grading.services.accounts import change_password, setup_token

NEW = {"name": "New Person", "username": "newcomer", "password": "correct horse"}


def log_in(client, username, password, **options):
    return client.post(reverse("login"), {"username": username, "password": password}, **options)


def ask_for_code(client, school, user):
    """The code on the page that the teacher gets, if any."""
    page = client.post(reverse("student_reset_code", args=[school.course.pk, school.line(user).pk]), follow=True)
    found = re.search(r'id="reset-code">([^<]+)', page.text)
    return found and found[1]


def use_code(client, code):
    return client.post(reverse("reset"), {"code": code, "password": NEW["password"]}).status_code == 302


def test_the_first_visit_leads_to_making_the_admin_and_only_once(db, client):
    local = {"Host": "localhost"}
    assert client.get("/", headers=local, follow=True).redirect_chain[-1][0] == reverse("setup")
    client.post(reverse("setup"), NEW, headers=local)
    client.post(reverse("setup"), NEW | {"username": "second"}, headers=local)
    assert list(User.objects.values_list("username", "role")) == [("newcomer", "admin")]


def test_from_the_network_the_first_admin_needs_the_printed_token(db, client):
    remote = {"REMOTE_ADDR": "192.0.2.7", "headers": {"Host": "localhost"}}
    assert client.post(reverse("setup"), NEW, **remote).status_code == 403
    client.post(f"{reverse('setup')}?token={setup_token()}", NEW, **remote)
    assert User.objects.get().is_admin


def test_a_student_joins_with_the_code_however_it_is_typed(school, client):
    code = f" {school.course.code[:4]}-{school.course.code[4:]} ".lower()
    page = client.post(reverse("join"), NEW | {"code": code, "number": "007", "role": "admin"}, follow=True).text
    student = school.course.students.get(number="007")
    assert (student.name, student.user.role) == ("New Person", "student")
    assert "The library" in page
    client.logout()
    assert log_in(client, "Newcomer", NEW["password"]).status_code == 302


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"code": "WRONG"}, "No course is open"),
        ({"number": "001"}, "Another account has joined"),
        ({"username": "STUDENT"}, "user name is taken"),
        ({"password": "password"}, "too common"),
    ],
)
def test_a_refused_join_makes_no_account(school, client, values, complaint):
    before = User.objects.count()
    assert complaint in client.post(reverse("join"), NEW | {"code": school.course.code} | values).text
    assert User.objects.count() == before


def test_a_closed_course_cannot_be_joined(school, visit):
    Course.objects.update(open_to_join=False)
    assert "No course is open" in visit(school.outsider).post(reverse("join"), {"code": school.course.code}).text


def test_typing_a_listed_students_number_gives_nothing_until_the_teacher_confirms(school, visit):
    (script,) = school.fill(1)
    page = reverse("result", args=[script.pk])
    visit(school.outsider).post(reverse("join"), {"code": school.course.code, "number": script.student.number})
    assert visit(school.outsider).get(page).status_code == 404
    answer = {"request": JoinRequest.objects.get().pk}
    visit(school.colleague).post(reverse("answer_requests", args=[school.colleague.courses.get().pk]), answer)
    assert visit(school.outsider).get(page).status_code == 404
    visit(school.owner).post(reverse("answer_requests", args=[school.course.pk]), answer)
    assert "bookshop" in visit(school.outsider).get(page).text


def test_an_admin_makes_and_shuts_accounts_but_cannot_shut_their_own(school, visit):
    client = visit(school.admin)
    client.post(reverse("new_account"), NEW | {"role": "teacher", "is_active": "on"})
    teacher = User.objects.get(username="newcomer")
    assert teacher.can_teach
    client.post(reverse("account", args=[teacher.pk]), NEW | {"role": "teacher", "password": ""})
    client.post(reverse("account", args=[school.admin.pk]), {"name": "A", "username": "admin", "role": "student"})
    teacher.refresh_from_db()
    assert not teacher.is_active and teacher.check_password(NEW["password"])
    assert User.objects.filter(name="A", role="admin", is_active=True).exists()


def test_a_student_with_work_stays_on_the_roster(school, visit):
    (script,) = school.fill(1)
    address = reverse("remove_student", args=[school.course.pk, script.student_id])
    assert "stay on the roster" in visit(school.owner).post(address, follow=True).text
    assert school.assignment.scripts.exists()


def test_behind_a_proxy_the_first_admin_always_needs_the_token(db, client, settings):
    settings.SITE_URL = "https://zhupi.example.edu"
    assert client.post(reverse("setup"), NEW, headers={"Host": "localhost"}).status_code == 403


def test_wrong_passwords_lock_one_name_at_one_address_for_a_while(school, client):
    for user in (school.student, school.classmate):
        change_password(user, "correct horse")
    spellings = ["student", "STUDENT", " Student", "ｓｔｕｄｅｎｔ"] * settings.AXES_FAILURE_LIMIT
    for username in spellings[: settings.AXES_FAILURE_LIMIT]:
        log_in(client, username, "a guess")
    refusal = log_in(client, "student", "correct horse")
    assert refusal.status_code == 429 and "reset code" in refusal.text
    assert "a guess" not in str(AccessAttempt.objects.values())
    assert log_in(Client(), "classmate", "correct horse").status_code == 302
    assert log_in(Client(), "student", "correct horse", REMOTE_ADDR="192.0.2.7").status_code == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - settings.AXES_COOLOFF_TIME)
    assert log_in(client, "student", "correct horse").status_code == 302


def test_a_reset_code_works_once_lifts_the_lock_and_logs_out_other_devices(school, visit):
    elsewhere = Client()
    elsewhere.force_login(school.student)
    for _ in range(settings.AXES_FAILURE_LIMIT):
        log_in(Client(), "student", "forgotten")
    code = ask_for_code(visit(school.owner), school, school.student)
    assert elsewhere.get("/learn/").status_code == 200
    assert "too common" in Client().post(reverse("reset"), {"code": code, "password": "password"}).text
    assert use_code(Client(), code.lower().replace("-", " "))
    assert not use_code(Client(), code)
    assert elsewhere.get("/learn/").status_code == 302
    assert log_in(Client(), "student", NEW["password"]).status_code == 302
    log = visit(school.admin).get(reverse("audit_accounts"), {"q": "student"}).text
    assert "Issued a reset code" in log and "Used a reset code" in log


def test_a_reset_code_lapses_and_a_newer_one_replaces_it(school, visit):
    first, second = (ask_for_code(visit(school.owner), school, school.student) for _ in range(2))
    assert not use_code(Client(), first)
    ResetCode.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert not use_code(Client(), second)


def joins_another_course(school):
    school.colleague.courses.get().students.create(user=school.student, name="Student")


def asks_to_join_another_course(school):
    JoinRequest.objects.create(student=school.colleague.courses.get().students.create(name="S"), user=school.student)


def becomes_a_teacher(school):
    User.objects.filter(pk=school.student.pk).update(role="teacher")


def is_shut(school):
    User.objects.filter(pk=school.student.pk).update(is_active=False)


@pytest.mark.parametrize("change", [joins_another_course, asks_to_join_another_course, becomes_a_teacher, is_shut])
def test_a_teacher_cannot_reset_an_account_that_reaches_beyond_their_courses(school, visit, change):
    earlier = ask_for_code(visit(school.owner), school, school.student)
    change(school)
    assert ask_for_code(visit(school.owner), school, school.student) is None
    assert earlier and not use_code(Client(), earlier)


def test_the_admin_can_reset_a_teacher_and_the_log_keeps_changes_to_accounts(school, visit):
    page = visit(school.admin).post(reverse("account_reset_code", args=[school.owner.pk])).text
    assert use_code(Client(), re.search(r'id="reset-code">([^<]+)', page)[1])
    values = NEW | {"username": "colleague", "role": "admin", "is_active": "on"}
    visit(school.admin).post(reverse("account", args=[school.colleague.pk]), values)
    log = visit(school.admin).get(reverse("audit_accounts"), {"q": "colleague"}).text
    assert "Set the password" in log and "role=admin" in log and NEW["password"] not in log


def test_changing_a_password_keeps_this_device_logged_in(school, visit):
    change_password(school.student, "the old one")
    client = visit(school.student)
    values = {"old_password": "the old one", "new_password1": NEW["password"], "new_password2": NEW["password"]}
    assert "Your password is changed" in client.post(reverse("password"), values, follow=True).text
    assert log_in(Client(), "student", NEW["password"]).status_code == 302
