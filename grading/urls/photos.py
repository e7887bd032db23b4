from django.urls import path

from grading.views import photos, source_photos

urlpatterns = [
    path("teach/courses/<int:course_id>/photo/", source_photos.source_photo, name="source_photo"),
    path("teach/photos/<int:reading_id>/", photos.reading, name="reading"),
    path("teach/photos/<int:reading_id>/<int:number>.jpg", photos.page, name="reading_page"),
    path("teach/photos/<int:reading_id>/again/", photos.read_again, name="read_again"),
    path("teach/photos/<int:reading_id>/set-aside/", photos.set_aside, name="set_aside"),
    path("learn/assignments/<int:assignment_id>/photos/", photos.hand_in, name="hand_in_photos"),
    path("learn/photos/<int:reading_id>/", photos.my_reading, name="my_reading"),
    path("learn/photos/<int:reading_id>/<int:number>.jpg", photos.my_page, name="my_reading_page"),
]
