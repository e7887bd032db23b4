from django.urls import path

from grading.views import trained

urlpatterns = [
    path("admin/models/", trained.overview, name="models"),
    path("admin/models/translators/train/", trained.train_translator, name="train_translator"),
    path("admin/models/translators/pretrained/", trained.add_pretrained, name="add_pretrained_translator"),
    path("admin/models/translators/<int:translator_id>/", trained.translator, name="translator"),
    path("admin/models/languages/train/", trained.train_language_model, name="train_language_model"),
    path("admin/models/languages/<int:language_model_id>/", trained.language_model, name="language_model"),
]
