from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from grading.views import accounts, admin_accounts, personal, resets

urlpatterns = [
    path("", accounts.home, name="home"),
    path("setup/", accounts.setup, name="setup"),
    path("login/", accounts.log_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", accounts.change_password, name="password"),
    path("join/", accounts.join, name="join"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("admin/accounts/", admin_accounts.accounts, name="accounts"),
    path("admin/accounts/new/", admin_accounts.new_account, name="new_account"),
    path("admin/accounts/<int:user_id>/", admin_accounts.account, name="account"),
    path("reset/", resets.reset, name="reset"),
    path(
        "teach/courses/<int:course_id>/students/<int:student_id>/code/", resets.student_code, name="student_reset_code"
    ),
    path("admin/accounts/<int:user_id>/code/", resets.account_code, name="account_reset_code"),
    path("learn/data/", personal.my_data, name="my_data"),
    path("admin/accounts/<int:user_id>/data/", personal.account_data, name="account_data"),
    path("admin/students/<int:student_id>/", personal.student_data, name="student_data"),
]
