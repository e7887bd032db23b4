from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from grading.errors import RefusedError
from grading.models import FinalMark, HumanMark, MachineMark, Reference
from grading.queries.standings import standing_of
from grading.rubrics import preset
from grading.services import assignments, findings, references
from grading.services.marks import confirm_look, give_mark, set_comment
from grading.services.release import plan_release, release_class, release_script
from grading.tasks import scoring
from tests.grading.school import FAULTY, GOOD, SOURCE, work

DAY = timedelta(days=1)


def seen_by_student(school, visit, script):
    """Every page that the student can reach, as one text."""
    pages = [
        reverse("my_assignments"),
        reverse("my_progress"),
        reverse("translate", args=[school.assignment.pk]),
        reverse("result", args=[script.pk]),
    ]
    client = visit(script.student.user)
    return "".join(client.get(page).text for page in pages)


def released(script):
    return standing_of(script).final.mark


def test_machine_human_and_final_marks_are_separate_and_no_human_mark_is_overwritten(school):
    script = school.hand_in(school.student, FAULTY)
    work()
    give_mark(script, school.owner, 61)
    give_mark(script, school.owner, 63)
    references.add_reference(school.assignment, GOOD)
    work()
    release_class(school.assignment, school.owner)
    assert [human.mark for human in HumanMark.objects.all()] == [61, 63]
    assert [entry["mark"] for entry in MachineMark.objects.get().history] == [70, 63]
    assert FinalMark.objects.get().human_mark.mark == released(script) == 63


def test_a_human_mark_records_the_machines_from_before_it_could_learn_from_it(school):
    script = school.hand_in(school.student, FAULTY)
    work()
    give_mark(script, school.owner, 50)
    work()
    assert MachineMark.objects.get().mark == 50
    assert give_mark(script, school.owner, 55).machine_mark == 70


def test_manual_marks_calibrate_the_rest_but_second_and_sampled_ones_do_not(school):
    first, second, sampled, other = school.fill(4)
    sampled.sampled = True
    sampled.save()
    work()
    give_mark(second, school.owner, 10, second=True)
    give_mark(sampled, school.owner, 10)
    give_mark(first, school.owner, 60)
    work()
    assert standing_of(other).mark == 60


def test_a_student_sees_nothing_before_release(school, visit):
    script = school.hand_in(school.student, FAULTY)
    work()
    give_mark(script, school.owner, 61.25, comment="Mind the nouns")
    secrets = ["61.25", "Mind the nouns", "Check this word", "unbars", "77%"]
    assert not [each for each in secrets if each in seen_by_student(school, visit, script)]
    release_class(school.assignment, school.owner)
    assert not [each for each in secrets if each not in seen_by_student(school, visit, script)]


def test_a_released_mark_moves_only_when_a_teacher_releases_again_and_both_are_kept(school, visit):
    script, other = school.hand_in(school.student, FAULTY), school.hand_in(school.classmate, FAULTY)
    work()
    release_class(school.assignment, school.owner)
    give_mark(other, school.owner, 40)
    work()
    assert standing_of(script).mark == 70, "the class is frozen"

    references.add_reference(school.assignment, GOOD)
    set_comment(script, "An afterthought")
    work()
    assert (standing_of(script).mark, released(script)) == (40, 70)
    assert "An afterthought" not in seen_by_student(school, visit, script)
    with pytest.raises(RefusedError):
        release_class(school.assignment, school.owner)
    release_class(school.assignment, school.owner, include_changed=True)
    assert [final.mark for final in script.final_marks.all()] == [70, 40]


def test_a_script_after_release_is_marked_against_the_frozen_class(school, monkeypatch):
    early = school.hand_in(school.student)
    work()
    release_class(school.assignment, school.owner)
    monkeypatch.delattr(scoring.marking, "mark_class")
    late = school.hand_in(school.classmate, FAULTY)
    work()
    assert (standing_of(late).mark, standing_of(late).final) == (70, None)
    assert [row.script for row in release_class(school.assignment, school.owner).new] == [late]
    assert early.final_marks.count() == 1


def test_a_release_during_the_class_pass_keeps_that_pass_from_moving_marks(school, monkeypatch):
    script, other = school.fill(2)
    work()
    give_mark(other, school.owner, 40)
    mark_class = scoring.marking.mark_class

    def freeze_meanwhile(*arguments, **options):
        scoring.ClassPass.objects.update(frozen=True)
        return mark_class(*arguments, **options)

    monkeypatch.setattr(scoring.marking, "mark_class", freeze_meanwhile)
    work()
    assert standing_of(script).mark == 70


def test_machine_marks_that_are_out_of_date_are_not_released(school):
    marked, other = school.fill(2)
    work()
    give_mark(marked, school.owner, 40)
    plan = release_class(school.assignment, school.owner)
    assert ([row.script for row in plan.new], [row.script for row in plan.unmarked]) == ([marked], [other])
    with pytest.raises(RefusedError):
        release_script(other, school.owner)
    work()
    release_class(school.assignment, school.owner)
    assert released(other) == 40


def test_a_flagged_script_waits_for_a_look(school):
    copied, _good = school.hand_in(school.student, SOURCE), school.hand_in(school.classmate)
    work()
    assert [row.script for row in release_class(school.assignment, school.owner).held] == [copied]
    assert not copied.final_marks.exists()
    confirm_look(copied)
    release_class(school.assignment, school.owner)
    assert released(copied) == 0


def test_a_new_version_of_the_models_reads_the_whole_class_again(school):
    old = school.hand_in(school.student)
    work()
    scoring.models.analyser.signature = "fake-2"
    school.hand_in(school.classmate)
    work()
    old.refresh_from_db()
    assert old.analysis.signature == "fake-2"
    assert len(plan_release(school.assignment).new) == 2


@pytest.mark.parametrize("obstacle", ["extension", "deadline", "practice", "unapproved", "deleted", "classmates"])
def test_a_reference_stays_hidden_while_anything_stands_in_the_way(school, visit, obstacle):
    script = school.hand_in(school.student)
    work()
    release_class(school.assignment, school.owner)
    assert "unbars" in seen_by_student(school, visit, script)
    tomorrow = timezone.now() + DAY
    {
        "extension": lambda: assignments.extend(school.assignment, school.line(school.classmate), tomorrow),
        "deadline": lambda: school.change(deadline=tomorrow),
        "practice": lambda: school.change(practice=True),
        "unapproved": lambda: Reference.objects.update(approved=False),
        "deleted": lambda: Reference.objects.all().delete(),
        "classmates": lambda: Reference.objects.update(renders="图书馆八点开门。"),
    }[obstacle]()
    assert "unbars" not in seen_by_student(school, visit, script)


def test_a_changed_scale_keeps_marks_in_proportion_and_released_ones_as_they_were(school):
    by_hand, by_machine = school.fill(2)
    work()
    give_mark(by_hand, school.owner, 80)
    work()
    release_class(school.assignment, school.owner)
    assignments.change_rubric(school.assignment, *preset("cet"))
    work()
    assert [standing_of(script).mark for script in (by_hand, by_machine)] == [12, 12]
    assert [(final.mark, final.scale) for final in FinalMark.objects.all()] == [(80, 100), (80, 100)]
    assert (HumanMark.objects.get().mark, HumanMark.objects.get().scale) == (80, 100)


def test_a_dismissed_finding_gives_its_points_back_through_later_passes(school, visit):
    script = school.hand_in(school.student, FAULTY)
    work()
    findings.judge(script, school.owner, "target:4:12:fake", accept=False)
    assert standing_of(script).mark == 90
    school.hand_in(school.classmate)
    work()
    release_class(school.assignment, school.owner)
    assert (MachineMark.objects.get(script=script).mark, released(script)) == (70, 90)
    assert "Check this word" not in seen_by_student(school, visit, script)


@pytest.mark.parametrize("mark", [-1, 100.5, float("nan"), float("inf")])
def test_a_mark_off_the_scale_is_refused(school, mark):
    with pytest.raises(RefusedError):
        give_mark(school.hand_in(school.student), school.owner, mark)
