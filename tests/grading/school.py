"""A fixed cast, and a stand-in for the models, which need a download and seconds to load."""

import io
from dataclasses import dataclass
from itertools import zip_longest

from django.utils import timezone
from PIL import Image

from grading.jobs.running import run
from grading.models import Assignment, Course, Job, Reading, Script, Student, User
from grading.rubrics import preset
from grading.services import readings
from grading.services.assignments import create_assignment
from grading.services.courses import create_course
from grading.services.scripts import add_script
from language.sentences import split
from scoring.records import Analysis, ClassMarks, Finding, FrozenClass, Link, Parts, ScriptMark

SOURCE = "图书馆八点开门。学生可以借十本书。"
REFERENCE = "The library unbars its doors at eight. Students may take out ten volumes."
GOOD = "The library opens at eight. Students can borrow ten books."
FAULTY = "The bookshop opens at eight. Students can borrow ten books."


def account(username, role="student"):
    return User.objects.create(username=username, name=username.title(), role=role)


@dataclass
class School:
    admin: User
    owner: User
    colleague: User
    """A teacher of another course."""
    student: User
    classmate: User
    outsider: User
    """A student of another course."""
    course: Course
    assignment: Assignment

    @classmethod
    def found(cls):
        owner, colleague = account("owner", "teacher"), account("colleague", "teacher")
        student, classmate, outsider = account("student"), account("classmate"), account("outsider")
        course = create_course(owner, "Translation I")
        course.students.create(user=student, name="Student", number="001")
        course.students.create(user=classmate, name="Classmate", number="002")
        create_course(colleague, "Translation II").students.create(user=outsider, name="Outsider", number="003")
        return cls(account("admin", "admin"), owner, colleague, student, classmate, outsider, course, set_work(course))

    def line(self, user) -> Student:
        return self.course.students.get(user=user)

    def hand_in(self, user, text=GOOD, **options) -> Script:
        return add_script(self.assignment, self.line(user), text, way=Script.Way.HANDED_IN, **options)

    def hand_in_photo(self, user, text=FAULTY) -> Reading:
        """A blank picture, as if this text had been read from it."""
        picture = io.BytesIO()
        Image.new("RGB", (60, 40), "white").save(picture, "PNG")
        photo = readings.SentPhoto("page.png", picture.getvalue(), 1)
        reading = readings.hand_in_photos(self.assignment, self.line(user), [photo])
        Reading.objects.filter(pk=reading.pk).update(text=text, doubts=[[4, 12]], read_at=timezone.now())
        reading.job.delete()
        return Reading.objects.get(pk=reading.pk)

    def fill(self, count, text=FAULTY) -> list[Script]:
        """Scripts of this many more students, who have no accounts."""
        first = self.course.students.count()
        students = [
            self.course.students.create(name=f"Name {n}", number=f"9{n:03}") for n in range(first, first + count)
        ]
        return [add_script(self.assignment, student, text) for student in students]

    def change(self, **values):
        Assignment.objects.filter(pk=self.assignment.pk).update(**values)
        self.assignment.refresh_from_db()


def set_work(course, references=(REFERENCE,), **options) -> Assignment:
    rubric, scale = preset("hundred")
    values = {"title": "The library", "source": SOURCE, "source_lang": "zh", "target_lang": "en", "scale": scale}
    assignment = Assignment(course=course, rubric_data=rubric.model_dump(), **values | options)
    return create_assignment(assignment, [(text, None) for text in references])


def work(queue="scoring"):
    """Do what a worker would, until no job is due."""
    while job := Job.objects.filter(queue=queue, state="queued", not_before__lte=timezone.now()).first():
        run(job.pk)


class FakeAnalyser:
    """Pairs sentences in order, objects to "bookshop", and crashes on "CRASH"."""

    signature = "fake-1"

    def analyse(self, passage, texts):
        return [self._analyse(passage, text) for text in texts]

    def _analyse(self, passage, text):
        if "CRASH" in text:
            raise ValueError("this script cannot be scored")
        references = [[each[a:b] for a, b in split(each, "en")] for each in passage.references]
        links = [
            Link(
                segments=(i,) if source else (),
                source=source,
                target=target,
                references=tuple("".join(sentences[i : i + 1]) for sentences in references),
            )
            for i, (source, target) in enumerate(zip_longest(passage.segments, split(text, "en")))
        ]
        findings = [
            Finding(side="target", start=at, end=at + 8, category="mistranslation", severity="major", code="fake")
            for at in range(len(text))
            if text.startswith("bookshop", at)
        ]
        flags = ("empty",) if not text else ("source_copied",) if text == passage.source else ()
        return Analysis.model_construct(
            signature=self.signature, flags=flags, links=tuple(links), findings=tuple(findings)
        )


def fake_mark(analysis, scale, shift=0.0):
    """Nine tenths, less a fifth for each finding."""
    mark = 0 if analysis.flags else min(scale, scale * (0.9 - 0.2 * len(analysis.findings)) + shift)
    return ScriptMark(
        mark=mark,
        interval=(max(0, mark - scale / 20), min(scale, mark + scale / 20)),
        parts=Parts(meaning=77, fluency=88, completeness=99),
        flags=analysis.flags,
        findings=tuple(finding.model_copy(update={"points": scale / 5}) for finding in analysis.findings),
    )


def fake_mark_class(analyses, manual, scale, network=None):
    """Calibrates by the mean difference."""
    shift = sum(mark - fake_mark(analyses[pk], scale).mark for pk, mark in manual.items()) / max(len(manual), 1)
    order = sorted(analyses, key=int)
    return ClassMarks(
        signature=FakeAnalyser.signature,
        marks={pk: fake_mark(analysis, scale, shift) for pk, analysis in analyses.items()},
        suggested=tuple(order[:10]),
        least_certain=tuple(pk for pk in reversed(order) if pk not in manual)[:5],
        frozen=FrozenClass.model_construct(),
    )
