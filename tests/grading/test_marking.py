"""The teacher's desk, through its pages."""

import re

import pytest
from django.urls import reverse

from grading.models import Annotation, Assignment, HumanMark, Script, Sighting
from grading.queries.feedback import feedback_of, occurrences
from grading.queries.passages import passage_of
from grading.queries.renderings import in_families, renderings_of
from grading.queries.standings import standing_of
from grading.rubrics import Rubric, preset
from grading.services import assignments
from grading.services.marks import give_mark
from grading.services.release import release_class
from grading.services.scripts import add_script
from grading.tasks import scoring
from tests.grading.school import FAULTY, GOOD, REFERENCE, SOURCE, work

REMARK = {"side": "target", "category": "style", "severity": "minor", "message": "Too plain", "replacement": "unlocks"}


@pytest.fixture
def teacher(school, visit):
    return visit(school.owner)


def notes(script):
    script = Script.objects.get(pk=script.pk)
    found = feedback_of(script, offers=True).notes
    return sorted((script.text[note.start : note.end], note.state) for note in found)


def test_the_suggested_ten_are_marked_blind_and_the_rest_follow(school, teacher):
    scripts = school.fill(12)
    work()
    listing = teacher.get(school.assignment.get_absolute_url()).text
    assert "Mark these ten" in listing and listing.count('ink">70<') == 2
    page = scripts[0].get_absolute_url()
    for script in scripts[:10]:
        assert page == script.get_absolute_url()
        text = teacher.get(page).text
        assert not [leak for leak in ("<b>70", "Machine: ", "−20", "77%") if leak in text]
        page = teacher.post(page, {"mark": 60, "next": ""}).url
    work()
    assert page == school.assignment.get_absolute_url()
    assert standing_of(scripts[11]).mark == 60
    assert teacher.get(page).context["work"].to_check[0].script == scripts[11], "the least certain comes next"
    teacher.post(scripts[11].get_absolute_url(), {"mark": 61})
    assert [human.saw_machine_mark for human in HumanMark.objects.all()] == [False] * 10 + [True]


@pytest.mark.parametrize("how", ["reveal", "reveal_all"])
def test_looking_at_a_hidden_mark_is_recorded(school, teacher, how):
    (script,) = school.fill(1)
    work()
    teacher.post(reverse(how, args=[script.pk if how == "reveal" else school.assignment.pk]))
    assert "Machine: 70" in teacher.get(script.get_absolute_url()).text
    assert give_mark(script, school.owner, 60).saw_machine_mark


def test_the_ten_stay_the_same_once_marking_has_begun(school, monkeypatch):
    scripts = school.fill(12)
    work()
    give_mark(scripts[0], school.owner, 60)
    mark_class = scoring.marking.mark_class
    others = {"suggested": tuple(str(script.pk) for script in scripts[2:])}
    monkeypatch.setattr(scoring.marking, "mark_class", lambda *a, **k: mark_class(*a, **k).model_copy(update=others))
    work()
    assert Assignment.objects.get(pk=school.assignment.pk).class_pass.suggested == [each.pk for each in scripts[:10]]


def test_a_script_whose_mark_was_seen_gives_way_to_an_unseen_one_of_like_mark(school, teacher):
    scripts = [*school.fill(10), *school.fill(1, GOOD), *school.fill(1)]
    Sighting.objects.create(script=scripts[0], user=school.owner)
    work()
    suggested = Assignment.objects.get(pk=school.assignment.pk).class_pass.suggested
    assert set(suggested) == {script.pk for script in [*scripts[1:10], scripts[11]]}


def test_a_second_marker_sees_no_other_mark_or_comment_until_they_have_marked(school, visit):
    school.course.teachers.add(school.colleague)
    school.change(second_marker=school.colleague)
    script = school.hand_in(school.student, FAULTY)
    work()
    give_mark(script, school.owner, 61.25, comment="First thoughts")
    work()
    client = visit(school.colleague)
    text = client.get(school.assignment.get_absolute_url()).text + client.get(script.get_absolute_url()).text
    assert "61.25" not in text and "First thoughts" not in text and not Sighting.objects.exists()
    page = client.post(script.get_absolute_url(), {"mark": 72, "comment": "Second thoughts"}, follow=True).text
    assert "First marker 61.25, second marker 72" in page
    script.refresh_from_db()
    assert (standing_of(script).mark, script.comment) == (61.25, "First thoughts")


def test_two_markers_who_save_the_same_script_are_told_and_both_marks_are_kept(school, visit):
    school.course.teachers.add(school.colleague)
    script = school.hand_in(school.student)
    visit(school.owner).post(script.get_absolute_url(), {"mark": 61})
    page = visit(school.colleague).post(script.get_absolute_url(), {"mark": 72, "next": ""}, follow=True).text
    assert "Owner gave 61 while you had this open" in page
    assert [human.mark for human in script.human_marks.all()] == [61, 72]


def test_anonymous_marking_hides_names_on_every_page_until_release(school, teacher, monkeypatch):
    school.change(anonymous=True)
    monkeypatch.setattr(scoring.marking, "near_identical", lambda analyses: [list(analyses)])
    school.course.students.all().delete()
    script, _other = school.fill(2)
    work()
    pages = [reverse(name, args=[school.assignment.pk]) for name in ("assignment", "sentences", "insights")]
    pages += [reverse(name, args=[script.pk]) for name in ("script", "alike")]
    for page in pages:
        text = teacher.get(page).text
        assert script.receipt in text and "Name 0" not in text and ">9000<" not in text
    release_class(school.assignment, school.owner)
    assert all("Name 0" in teacher.get(page).text for page in pages)


def test_a_correction_is_offered_for_the_same_words_in_the_same_sentence_only(school, teacher):
    first, same = school.fill(2, GOOD)
    (elsewhere,) = school.fill(1, "The library reopens at eight. It opens ten books.")
    work()
    teacher.post(reverse("finding", args=[first.pk]), REMARK | {"quote": "opens"})
    assert (notes(first), notes(same), notes(elsewhere)) == ([("opens", "teacher")], [("opens", "offered")], [])

    release_class(school.assignment, school.owner)
    assert same.final_marks.get().feedback["notes"] == [], "an offer is not shown until it is accepted"
    page = reverse("correction", args=[school.assignment.pk, school.assignment.corrections.get().pk])
    teacher.post(page, {"offer": [place["value"] for place in teacher.get(page).context["places"]]})
    assert notes(same) == [("opens", "teacher")]
    assert standing_of(same).changed


def test_an_edited_finding_keeps_its_place_and_its_translation_goes_with_its_wording(school, teacher):
    (script,) = school.fill(1)
    work()
    edit = REMARK | {"key": "target:4:12:fake"}
    teacher.post(reverse("finding", args=[script.pk]), edit | {"message": "Check this word (en)."})
    assert Annotation.objects.get().translations == {"zh": "Check this word (zh)."}
    teacher.post(reverse("finding", args=[script.pk]), edit)
    (note,) = feedback_of(script).notes
    assert (note.start, note.end, note.message, note.translations, note.severity) == (4, 12, "Too plain", {}, "minor")


def test_a_finding_that_the_teacher_takes_back_is_not_offered_there_again(school, teacher):
    (script,) = school.fill(1, GOOD)
    work()
    teacher.post(reverse("finding", args=[script.pk]), REMARK | {"quote": "opens"})
    teacher.post(reverse("verdict", args=[script.pk]), {"key": Annotation.objects.get().key, "dismiss": ""})
    assert notes(script) == [("opens", "dismissed")]
    assert "Places to review" not in teacher.get(reverse("corrections", args=[school.assignment.pk])).text


def test_anonymous_marking_keeps_a_typed_name_out_of_sight(school, teacher, monkeypatch):
    monkeypatch.setattr(scoring.marking, "near_identical", lambda analyses: [list(analyses)])
    school.change(anonymous=True)
    one, other = school.fill(2, f"{GOOD}\nLi Lei")
    work()
    teacher.post(reverse("finding", args=[one.pk]), REMARK | {"quote": "books"})
    correction = reverse("correction", args=[school.assignment.pk, school.assignment.corrections.get().pk])
    for page in (correction, reverse("alike", args=[one.pk])):
        text = teacher.get(page).text
        assert "borrow ten" in text and "Li Lei" not in text
    assert re.search(r"<details><summary>Hidden.*Li Lei.*\s*</details>", teacher.get(other.get_absolute_url()).text)


def test_the_teacher_is_warned_before_releasing_marks_that_nobody_has_calibrated(school, teacher):
    scripts = school.fill(2)
    work()
    page = reverse("release", args=[school.assignment.pk])
    assert "harsher or kinder" in teacher.get(page).text
    give_mark(scripts[0], school.owner, 60)
    work()
    assert "harsher or kinder" not in teacher.get(page).text


def test_words_that_are_not_in_the_script_are_refused(school, teacher):
    (script,) = school.fill(1)
    response = teacher.post(reverse("finding", args=[script.pk]), REMARK | {"quote": "giraffe"}, follow=True)
    assert "Those words are not in the text" in response.text
    assert not Annotation.objects.exists()


@pytest.mark.parametrize(("near", "start"), [(0, 11), (2, 2)], ids=["typed", "selected"])
def test_typed_words_are_found_whole_and_selected_ones_where_they_are(school, teacher, near, start):
    (script,) = school.fill(1, "Start with art.")
    teacher.post(reverse("finding", args=[script.pk]), REMARK | {"quote": "art", "start": near})
    assert Annotation.objects.get().start == start


def test_an_act_on_a_rendering_reaches_every_script_that_has_it(school, teacher):
    texts = [
        "Open at eight. A bookshop lends.",
        "It opens at 8 𝒶.m. daily! A bookshop lends.",
        "Open. A bookshop sells.",
    ]
    one, twin, other = (script for text in texts for script in school.fill(1, text))
    work()
    place = {"segment": 1}
    teacher.post(reverse("verdict", args=[one.pk]), place | {"key": "target:17:25:fake", "dismiss": ""})
    teacher.post(reverse("finding", args=[one.pk]), place | REMARK | {"quote": "lends", "start": 15})
    assert notes(one) == notes(twin) == [("bookshop", "dismissed"), ("lends", "teacher")]
    assert notes(other) == [("bookshop", "machine")]
    assert [standing_of(script).mark for script in (one, twin, other)] == [90, 90, 70]


def test_renderings_are_grouped_with_the_commonest_family_first(school):
    for count, text in [
        (2, "Doors: eight."),
        (1, "The library opens at 8."),
        (2, "The library opens at eight."),
        (1, ""),
    ]:
        school.fill(count, text)
    work()
    found = [(each.text, len(each.starts)) for each in in_families(renderings_of(school.assignment, 0))]
    assert found == [("The library opens at eight.", 2), ("The library opens at 8.", 1), ("Doors: eight.", 2), ("", 1)]


def test_accepting_renderings_marks_the_class_again_with_them(school, teacher):
    first, second = school.fill(1, GOOD) + school.fill(1, FAULTY)
    work()
    for script, segment in [(first, 1), (first, 0), (first, 0), (second, 0)]:
        teacher.post(reverse("accept_rendering", args=[script.pk]), {"segment": segment})
    school.assignment.refresh_from_db()
    assert passage_of(school.assignment).references == (
        REFERENCE,
        GOOD.replace(". ", ".\n"),
        "The bookshop opens at eight.",
    )
    work()
    assert feedback_of(second).links[0]["references"][1] == "The library opens at eight."


def test_last_terms_assignment_is_copied_with_its_corrections_and_without_its_scripts(school, teacher):
    (script,) = school.fill(1, GOOD)
    work()
    teacher.post(reverse("finding", args=[script.pk]), REMARK | {"quote": "opens"})
    teacher.post(reverse("copy_assignment", args=[school.assignment.pk]), {"course": school.course.pk})
    copy = Assignment.objects.latest("pk")
    assert (copy.source, copy.published, copy.references.get().text, copy.scripts.count()) == (
        SOURCE,
        False,
        REFERENCE,
        0,
    )
    new = add_script(copy, script.student, GOOD)
    work()
    assert notes(new) == [("opens", "offered")]


def test_an_assignment_cannot_be_copied_into_anothers_course(school, teacher):
    teacher.post(reverse("copy_assignment", args=[school.assignment.pk]), {"course": school.colleague.courses.get().pk})
    assert Assignment.objects.count() == 1


def test_weighted_parts_make_the_mark(school, teacher):
    assignments.change_rubric(school.assignment, *preset("adequacy"))
    (script,) = school.fill(1)
    assert "Give a mark for every part" in teacher.post(script.get_absolute_url(), {"part0": 4}).text
    teacher.post(script.get_absolute_url(), {"part0": 4, "part1": 3})
    assert (HumanMark.objects.get().mark, HumanMark.objects.get().parts[1]["name"]) == (3.5, "Fluency")


def test_the_deductions_become_the_marks_of_all_but_marked_and_flagged_scripts(school, teacher):
    assignments.change_rubric(school.assignment, Rubric(shape="deductions"), 100)
    marked, faulty, good, empty = (script for text in (FAULTY, FAULTY, GOOD, "") for script in school.fill(1, text))
    page = reverse("give_tallies", args=[school.assignment.pk])
    assert "still reading" in teacher.post(page, follow=True).text
    give_mark(marked, school.owner, 40)
    work()
    teacher.post(reverse("finding", args=[good.pk]), REMARK | {"quote": "opens"})
    teacher.post(page)
    assert [standing_of(script).mark for script in (marked, faulty, good, empty)] == [40, 95, 99, 0]
    assert list(HumanMark.objects.values_list("saw_machine_mark", "calibrates")) == [
        (False, True),
        *[(True, False)] * 2,
    ]


def test_a_student_sees_their_commonest_errors_in_their_own_words(school, visit):
    school.hand_in(school.student, FAULTY)
    work()
    assert "bookshop" not in visit(school.student).get(reverse("my_progress")).text
    release_class(school.assignment, school.owner)
    text = visit(school.student).get(reverse("my_progress")).text
    assert "Mistranslation" in text and ">bookshop<" in text


@pytest.mark.parametrize(("host", "shown"), [("testserver", True), ("localhost:8000", False)])
def test_the_joining_address_is_shown_only_if_students_could_use_it(school, teacher, settings, host, shown):
    text = teacher.get(reverse("course", args=[school.course.pk]), headers={"host": host}).text
    assert (f"http://{host}/join/" in text) == shown


def test_the_next_lesson_names_the_hardest_sentence_and_the_shared_error(school, teacher):
    school.fill(2)
    school.fill(1, GOOD)
    work()
    context = teacher.get(reverse("insights", args=[school.assignment.pk])).context
    assert [bar["count"] for bar in context["bars"]] == [0, 0, 0, 0, 0, 0, 0, 2, 0, 1]
    assert [(each.number, each.scripts) for each in context["sentences"]] == [(1, 2)]
    assert context["kinds"] == [("Mistranslation", 2)]
    assert [(quote, len(scripts)) for quote, _note, scripts in context["shared"]] == [("bookshop", 2)]


@pytest.mark.parametrize(
    ("words", "text", "places"),
    [("art", "start art, arts", [(6, 9)]), ("书店", "去书店里", [(1, 3)]), ("കട", "കടൽ കട", [(4, 6)]), ("", "a", [])],
)
def test_only_whole_words_match(words, text, places):
    assert list(occurrences(words, text)) == places
