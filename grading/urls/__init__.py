"""An address says who may use it: teach/ the course's teachers, learn/ the student, admin/ admins."""

from django.urls import include, path

urlpatterns = [
    path("", include("grading.urls.accounts")),
    path("", include("grading.urls.teaching")),
    path("", include("grading.urls.learning")),
    path("", include("grading.urls.files")),
    path("", include("grading.urls.photos")),
    path("", include("grading.urls.agreement")),
    path("", include("grading.urls.operations")),
    path("", include("grading.urls.trained")),
]
