from django.urls import include, path

from grading.views import assignments, classes, courses, desk, findings, insights, passages, roster, rubrics, sentences

course = [
    path("", courses.course, name="course"),
    path("settings/", courses.course_settings, name="course_settings"),
    path("code/", courses.renew_code, name="renew_code"),
    path("teachers/", courses.add_teacher, name="add_teacher"),
    path("teachers/<int:user_id>/remove/", courses.remove_teacher, name="remove_teacher"),
    path("students/", roster.roster, name="roster"),
    path("students/requests/", roster.answer_requests, name="answer_requests"),
    path("students/<int:student_id>/", roster.student, name="student"),
    path("students/<int:student_id>/remove/", roster.remove_student, name="remove_student"),
    path("assignments/new/", assignments.new_assignment, name="new_assignment"),
]

assignment = [
    path("", classes.class_list, name="assignment"),
    path("reveal/", classes.reveal_all, name="reveal_all"),
    path("retry/", classes.retry, name="retry"),
    path("deductions/", classes.use_deductions, name="give_tallies"),
    path("release/", classes.release, name="release"),
    path("sentences/", sentences.sentence, name="sentences"),
    path("sentences/<int:number>/", sentences.sentence, name="sentence"),
    path("corrections/", findings.corrections, name="corrections"),
    path("corrections/<int:correction_id>/", findings.correction, name="correction"),
    path("insights/", insights.insights, name="insights"),
    path("passage/", passages.passage, name="passage"),
    path("passage/source/", passages.source, name="source"),
    path("passage/sentences/", passages.splits, name="splits"),
    path("passage/original/", passages.source_original, name="source_original"),
    path("passage/draft/", passages.request_draft, name="request_draft"),
    path("references/new/", passages.new_reference, name="new_reference"),
    path("references/<int:reference_id>/", passages.reference, name="reference"),
    path("references/<int:reference_id>/original/", passages.reference_original, name="reference_original"),
    path("references/<int:reference_id>/delete/", passages.delete_reference, name="delete_reference"),
    path("glossary/", passages.glossary, name="glossary"),
    path("rubric/", rubrics.rubric, name="rubric"),
    path("rubric/scale/", rubrics.scale, name="scale"),
    path("settings/", assignments.assignment_settings, name="assignment_settings"),
    path("extensions/", assignments.extensions, name="extensions"),
    path("extensions/<int:student_id>/remove/", assignments.remove_extension, name="remove_extension"),
    path("copy/", assignments.copy, name="copy_assignment"),
    path("delete/", assignments.delete, name="delete_assignment"),
]

script = [
    path("", desk.desk, name="script"),
    path("reveal/", desk.reveal, name="reveal"),
    path("look/", desk.confirm_look, name="confirm_look"),
    path("release/", desk.release, name="release_script"),
    path("answer/", desk.answer, name="answer_second_look"),
    path("original/", desk.original, name="original"),
    path("verdict/", findings.verdict, name="verdict"),
    path("finding/", findings.finding, name="finding"),
    path("accept/", sentences.accept_rendering, name="accept_rendering"),
    path("alike/", insights.alike, name="alike"),
]

urlpatterns = [
    path("teach/", courses.courses, name="courses"),
    path("teach/courses/new/", courses.new_course, name="new_course"),
    path("teach/courses/<int:course_id>/", include(course)),
    path("teach/assignments/<int:assignment_id>/", include(assignment)),
    path("teach/scripts/<int:script_id>/", include(script)),
]
