from django.urls import include, path

from grading.views import exports, imports

course = [
    path("students/import/", imports.roster, name="import_roster"),
    path("gradebook.xlsx", exports.course_gradebook, {"suffix": "xlsx"}, name="course_gradebook_xlsx"),
    path("gradebook.csv", exports.course_gradebook, {"suffix": "csv"}, name="course_gradebook_csv"),
]

assignment = [
    path("import/scripts/", imports.scripts, name="import_scripts"),
    path("import/marks/", imports.marks, name="import_marks"),
    path("glossary/import/", imports.glossary, name="import_glossary"),
    path("export/", exports.export, name="export"),
    path("export/gradebook.xlsx", exports.gradebook, {"suffix": "xlsx"}, name="gradebook_xlsx"),
    path("export/gradebook.csv", exports.gradebook, {"suffix": "csv"}, name="gradebook_csv"),
    path("export/platform/", exports.platform, name="fill_platform"),
    path("export/scripts.zip", exports.marked_scripts, name="marked_scripts"),
]

urlpatterns = [
    path("teach/courses/<int:course_id>/", include(course)),
    path("teach/assignments/<int:assignment_id>/", include(assignment)),
    path("teach/scripts/<int:script_id>/print/", exports.print_script, name="print_script"),
]
