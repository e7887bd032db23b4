import io
import json
import random

import openpyxl
import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from grading.evidence import plots, samples
from grading.evidence.pairs import DIMENSIONS, pairs_of
from grading.evidence.report import Report
from grading.models import Assignment, CheckMark, FinalMark, HumanMark, MachineMark, Script, Student
from grading.queries.standings import standing_of
from grading.services.marks import give_mark, record_sightings
from grading.services.release import release_class
from grading.services.scripts import add_script
from tests.files.site import confirm, preview
from tests.grading.school import FAULTY, set_work, work


def checked(school, count, assignment=None, noise=3, shift=0, group=""):
    """Scripts with a machine mark and two blind check marks, each near a true mark."""
    assignment = assignment or school.assignment
    draw, unit = random.Random(Script.objects.count()), assignment.scale / 100
    students = Student.objects.bulk_create(Student(course=school.course, name="N", group=group) for _ in range(count))
    scripts = Script.objects.bulk_create(Script(assignment=assignment, student=each, text=FAULTY) for each in students)
    machines, checks = [], []
    for script in scripts:
        true, common = draw.uniform(30, 80), {"script": script, "scale": assignment.scale}
        machines.append(
            MachineMark(mark=unit * draw.gauss(true + shift, noise), low=0, high=1, signature="v1", **common)
        )
        for second in (False, True):
            mark = round(unit * draw.gauss(true, 3))
            checks.append(CheckMark(mark=mark, second=second, blind=True, imported_by=school.admin, **common))
    MachineMark.objects.bulk_create(machines)
    CheckMark.objects.bulk_create(checks)
    return scripts


def everything():
    return Assignment.objects.all()


def test_only_blind_marks_that_calibrate_nothing_count_and_the_rest_are_accounted_for(school, visit):
    calibrating, seen, fair, revised = school.fill(4)
    [blank] = school.fill(1, "")
    work()
    [waiting] = school.fill(1)
    Script.objects.exclude(pk=calibrating.pk).update(sampled=True)
    record_sightings(school.owner, [seen.pk])
    for script in Script.objects.all():
        give_mark(script, school.owner, 60)
    record_sightings(school.owner, [revised.pk])
    give_mark(Script.objects.get(pk=revised.pk), school.owner, 70)
    MachineMark.objects.exclude(script=blank).update(mark=61)

    assert {pair.script: (pair.left_out, pair.machine, pair.human) for pair in pairs_of(everything())} == {
        calibrating.pk: ("calibration", 70, 60),  # The machine's mark from before it learned.
        seen.pk: ("seen", 61, 60),
        fair.pk: ("", 61, 60),
        revised.pk: ("", 61, 60),
        blank.pk: ("blank", 0, 60),
        waiting.pk: ("unmarked", 0, 60),
    }
    for query, scripts in ({}, 2), ({"marks": "all"}, 4):
        page = visit(school.admin).get(reverse("agreement"), query)
        report = page.context["report"]
        assert (report.agreement.n, len(report.counted), report.left_out_count) == (scripts, 2, 4)
        assert "Not enough evidence yet" in page.text and ("may flatter" in page.text) == bool(query)


def test_a_first_manual_mark_is_plotted_although_it_is_no_evidence(school, visit):
    script = school.hand_in(school.student)
    work()
    give_mark(script, school.owner, 80)
    page = visit(school.admin).get(reverse("agreement")).text
    assert page.count("<circle") == 2 and "So far: 0" in page and "Mean absolute error" in page
    assert (
        ">100</text>" in page and "Estimate(" not in page and "PRMSE, and the agreement between markers, need" in page
    )


@pytest.mark.parametrize(
    ("count", "noise", "shift", "verdict"),
    [
        (200, 3, 0, "Meets the usual"),
        (200, 25, 0, "Does not meet"),
        (200, 3, 8, "Does not meet"),
        (20, 3, 0, "Not enough"),
    ],
)
def test_the_verdict_is_in_plain_words(school, count, noise, shift, verdict):
    checked(school, count, noise=noise, shift=shift)
    assert Report(everything()).verdict_text.startswith(verdict)


def test_a_second_markers_marks_give_human_agreement(school):
    scripts = school.fill(3)
    Script.objects.update(sampled=True)
    work()
    for script, mark in zip(Script.objects.all(), (50, 60, 70), strict=True):
        give_mark(script, school.owner, mark)
        give_mark(script, school.owner if script == scripts[0] else school.colleague, mark + 2, second=True)
    agreement = Report(everything()).agreement
    assert (agreement.n_double, agreement["human_mae"].value) == (2, pytest.approx(2))


def test_breakdowns_keep_namesakes_apart_and_point_out_a_group_that_is_marked_down(school):
    checked(school, 150, group="A")
    other = set_work(school.course, scale=15, source_lang="en", target_lang="zh")
    checked(school, 40, other, shift=-10, group="B")
    report = Report(everything())
    assert [by for by in DIMENSIONS if len(report.groups(by)) == 2] == ["assignment", "languages", "group"]
    group = report.breakdown(report.groups("group"))[1]
    assert (group.label, group.treated_differently, report.scale, report.rescaled) == ("B", True, 100, True)
    assert group.agreement["bias"].value == pytest.approx(-10, abs=2)
    assert Report(everything().filter(pk=other.pk)).scale == 15


def test_the_largest_disagreement_is_one_click_from_its_script_and_names_no_student(school, visit):
    script = checked(school, 30)[7]
    MachineMark.objects.filter(script=script).update(mark=0)
    Student.objects.update(name="Private Name")
    client, address = visit(school.admin), reverse("compared_script", args=[script.pk])
    page = client.get(reverse("agreement"))
    assert page.context["report"].disagreements[0].script == script.pk and f'href="{address}"' in page.text
    shown = client.get(address).text
    assert "bookshop" in shown and "Private Name" not in shown + page.text
    assert client.get(reverse("compared_script", args=[school.hand_in(school.student).pk])).status_code == 302


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_the_command_gives_the_reports_figures_from_its_workbook(school, visit, tmp_path, language):
    checked(school, 40)
    path, output = tmp_path / "report.xlsx", io.StringIO()
    path.write_bytes(visit(school.admin).get(reverse("agreement_xlsx"), headers={"Accept-Language": language}).content)
    call_command("agreement", path, "--json", "--scale", "100", stdout=output)
    figures, agreement = json.loads(output.getvalue()), Report(everything()).agreement
    assert figures["n"] == 40
    for name, estimate in agreement.estimates.items():
        assert [figures[name], *figures["intervals"][name]] == [estimate.value, *estimate.interval]
    assert openpyxl.load_workbook(path).worksheets[1]["B3"].value == pytest.approx(figures["qwk"], abs=1e-6)


def test_the_html_export_is_one_file_with_every_breakdown_and_users_text_as_text(school, visit):
    school.change(title="<img src=x>")
    checked(school, 12, group="<img src=y>")
    response = visit(school.admin).get(reverse("agreement_html"))
    text = response.text
    assert response["Content-Disposition"].startswith("attachment")
    assert (text.count("<svg"), text.count("scroll breakdown")) == (3, len(DIMENSIONS))
    assert "&lt;img src=y" in text and not any(tag in text for tag in ("<img", "<link", "<script"))
    assert 'href="http://testserver/admin/agreement/scripts/' in text


def test_the_report_takes_no_more_queries_for_a_larger_school(school, visit):
    client = visit(school.admin)

    def counts(size):
        checked(school, size, set_work(school.course))
        found = []
        for name in ("agreement", "agreement_html", "agreement_xlsx", "blind_sample"):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(reverse(name)).status_code == 200
            found.append(len(queries))
        return found

    assert counts(2) == counts(30)


@pytest.mark.parametrize("scale", [1, 5, 15, 100, 710])
@pytest.mark.parametrize("shares", [[(1, 1)], [(0, 0), (0, 0)], [(0, 1), (1, 0), (0.37, 0.41)]])
def test_every_dot_is_inside_its_plot(scale, shares):
    machine, human = ([share * scale for share in side] for side in zip(*shares, strict=True))
    dots = [dot for plot in plots.of(machine, human, scale) for dot in plot.dots]
    assert len(dots) == 2 * len(shares)
    assert all(plots.LEFT <= int(x) <= plots.RIGHT and plots.TOP <= int(y) <= plots.BOTTOM for x, y in dots)


def test_a_drawn_script_is_marked_blind_by_its_teacher_and_then_counts(school, visit):
    scripts = school.fill(14)
    school.fill(1, "")
    work()
    give_mark(scripts[10], school.owner, 70)
    record_sightings(school.owner, [scripts[11].pk])
    page = visit(school.admin).post(reverse("blind_sample"), {"size": 100}, follow=True).text
    assert "Scripts drawn: 3" in page and "For 1 of them" in page
    assert set(samples.waiting(everything())) == set(scripts[11:])
    script = Script.objects.get(pk=scripts[12].pk)
    assert standing_of(script, school.owner).blind
    visit(school.owner).post(script.get_absolute_url(), {"mark": 66})
    assert [(pair.script, pair.human) for pair in Report(everything()).counted] == [(script.pk, 66)]
    visit(school.admin).post(reverse("blind_sample"), {"withdraw": ""})
    assert Script.objects.get(sampled=True) == script


@pytest.mark.parametrize("language", ["en", "zh-hans"])
@pytest.mark.parametrize(("answers", "counted"), [({"blind": "on"}, 2), ({}, 0)])
def test_an_outside_marker_fills_in_the_sample_and_no_students_mark_moves(school, visit, answers, counted, language):
    school.hand_in(school.student)
    add_script(small := set_work(school.course, scale=15), school.line(school.student), FAULTY)
    work()
    for assignment in (school.assignment, small):
        release_class(assignment, school.owner)
    released = list(FinalMark.objects.values())
    client = visit(school.admin)
    client.post(reverse("blind_sample"), {"size": 2})
    download = client.get(reverse("blind_sample_xlsx"), headers={"Accept-Language": language})
    book, filled = openpyxl.load_workbook(io.BytesIO(download.content)), io.BytesIO()
    sheet = book.worksheets[0]
    assert [cell.value for cell in sheet[3]][2:] == [15, None, None, None, FAULTY]
    sheet["D2"], sheet["D3"], sheet["E3"], sheet["F3"] = 88, 12, 9, "External"
    book.save(filled)
    confirm(preview(client, "import_check_marks", None, "sample.xlsx", filled.getvalue()), **answers)

    report = Report(everything())
    assert len(report.counted) == counted
    assert [(pair.machine, pair.human, pair.human2) for pair in report.pairs] == [(90, 88, None), (70, 80, 60)]
    assert report.pairs[1].categories["marker"][0] == "External"
    assert not HumanMark.objects.exists() and list(FinalMark.objects.values()) == released


def test_marks_by_student_number_need_their_assignment_and_can_be_taken_back(school, visit):
    school.hand_in(school.student)
    client, sheet = visit(school.admin), "student number,mark\n001,70"
    assert "choose the assignment" in confirm(preview(client, "import_check_marks", None, "a.csv", sheet)).text
    confirm(preview(client, "import_check_marks", None, "a.csv", sheet, assignment=school.assignment.pk))
    assert CheckMark.objects.get().script.student.number == "001"
    assert "Take it back" in client.get(reverse("import_check_marks")).text
    client.post(reverse("import_check_marks"), {"take_back": CheckMark.objects.get().sheet_id})
    assert not CheckMark.objects.exists()
