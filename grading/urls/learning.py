from django.urls import path

from grading.views import learning

urlpatterns = [
    path("learn/", learning.my_assignments, name="my_assignments"),
    path("learn/progress/", learning.my_progress, name="my_progress"),
    path("learn/assignments/<int:assignment_id>/", learning.translate, name="translate"),
    path("learn/assignments/<int:assignment_id>/draft/", learning.autosave, name="autosave"),
    path("learn/scripts/<int:script_id>/", learning.result, name="result"),
    path("learn/scripts/<int:script_id>/original/", learning.my_original, name="my_original"),
    path("learn/scripts/<int:script_id>/second-look/", learning.second_look, name="second_look"),
]
