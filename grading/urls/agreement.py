from django.urls import path

from grading.views import agreement, networks

urlpatterns = [
    path("admin/agreement/", agreement.report, name="agreement"),
    path("admin/agreement/report.html", agreement.report_html, name="agreement_html"),
    path("admin/agreement/report.xlsx", agreement.report_xlsx, name="agreement_xlsx"),
    path("admin/agreement/scripts/<int:script_id>/", agreement.script, name="compared_script"),
    path("admin/agreement/sample/", agreement.sample, name="blind_sample"),
    path("admin/agreement/sample.xlsx", agreement.sample_xlsx, name="blind_sample_xlsx"),
    path("admin/agreement/import/", agreement.import_marks, name="import_check_marks"),
    path("admin/agreement/networks/", networks.overview, name="networks"),
    path("admin/agreement/networks/<int:network_id>/", networks.network, name="network"),
]
