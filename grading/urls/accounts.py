from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from grading.views import accounts, admin_accounts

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
]
