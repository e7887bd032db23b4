"""Courses, their teachers and their rosters."""

from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from grading.errors import RefusedError
from grading.models import Course, JoinRequest, Student, User
from grading.models.courses import new_code


@transaction.atomic
def create_course(owner: User, name: str, time_zone: str = "UTC") -> Course:
    course = Course.objects.create(owner=owner, name=name, time_zone=time_zone)
    course.teachers.add(owner)
    return course


def renew_code(course: Course) -> None:
    course.code = new_code()
    course.save(update_fields=["code"])


def add_teacher(course: Course, username: str) -> None:
    teachers = User.objects.filter(is_active=True).exclude(role=User.Role.STUDENT)
    teacher = teachers.filter(username__iexact=username.strip()).first()
    if teacher is None:
        raise RefusedError(_("No teacher has the user name “%(name)s”.") % {"name": username})
    course.teachers.add(teacher)


@transaction.atomic
def remove_teacher(course: Course, teacher: User) -> None:
    if teacher == course.owner:
        raise RefusedError(_("The teacher who made the course cannot be removed from it."))
    course.teachers.remove(teacher)
    course.assignments.filter(second_marker=teacher).update(second_marker=None)


@transaction.atomic
def join(course: Course, user: User, number: str) -> Student | None:
    """Put an account on the roster. If the roster already lists that student, the teacher confirms first."""
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)
    if student := course.students.filter(user=user).first():
        return student
    listed = course.students.filter(number__iexact=number).first() if number else None
    if listed and listed.user_id:
        raise RefusedError(_("Another account has joined with this student number. Ask your teacher."))
    if listed is None:
        namesakes = course.students.filter(user=None, name__iexact=user.name)
        listed = (namesakes.filter(number="") if number else namesakes).first()
    if listed:
        JoinRequest.objects.get_or_create(student=listed, user=user)
        return None
    return Student.objects.create(course=course, user=user, name=user.name, number=number)


@transaction.atomic
def confirm_requests(requests: Iterable[JoinRequest]) -> None:
    requests = list(requests)
    if len({request.student_id for request in requests}) < len(requests):
        raise RefusedError(_("Two accounts claim to be the same student. Confirm only one of them."))
    for request in requests:
        roster = Student.objects.filter(course=request.student.course_id)
        if not roster.filter(user=request.user).exists():
            roster.filter(pk=request.student_id, user=None).update(user=request.user)
        JoinRequest.objects.filter(student=request.student).delete()


@transaction.atomic
def remove_student(student: Student) -> None:
    if student.scripts.exists() or student.readings.exists():
        raise RefusedError(_("This student has handed in work, so they stay on the roster."))
    student.delete()
