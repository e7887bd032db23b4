from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.utils.translation import gettext_lazy as _

from grading.models import Course, User
from grading.services.accounts import as_issued


def new_password() -> forms.CharField:
    return forms.CharField(
        label=_("Password"),
        strip=False,
        validators=[password_validation.validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("At least 8 characters."),
    )


class AccountForm(forms.ModelForm):
    """A new account. For one that exists, an empty password leaves the old one."""

    password = new_password()

    class Meta:
        model = User
        fields = ["name", "username"]
        labels = {"username": _("User name")}
        help_texts: dict[str, Any] = {"username": _("For logging in. Letters and digits, with no spaces.")}

    def clean_username(self) -> str:
        username = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(_("That user name is taken."))
        return username

    def save(self, commit: bool = True) -> User:
        if self.cleaned_data["password"]:
            self.instance.set_password(self.cleaned_data["password"])
        return super().save(commit)


class AdminAccountForm(AccountForm):
    class Meta(AccountForm.Meta):
        fields = ["name", "username", "role", "is_active"]
        labels = AccountForm.Meta.labels | {"is_active": _("Can log in")}
        help_texts = AccountForm.Meta.help_texts | {"is_active": ""}

    def __init__(self, *args: Any, admin: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.fields["password"].required = False
            self.fields["password"].help_text = _("Leave it empty to keep the present one.")
        if self.instance.pk == admin.pk:  # So that there is always an admin.
            self.fields["role"].disabled = self.fields["is_active"].disabled = True

    def clean_role(self) -> str:
        role, user = self.cleaned_data["role"], self.instance
        if user.pk and (user.courses if role == User.Role.STUDENT else user.enrolments).exists():
            raise forms.ValidationError(_("This account is on a course in its present role. Make a new account."))
        return role


class JoinForm(forms.Form):
    code = forms.CharField(label=_("Course code"), max_length=40, help_text=_("Your teacher gives you this."))
    number = forms.CharField(label=_("Student number"), max_length=64, required=False)

    def clean_code(self) -> str:
        code = as_issued(self.cleaned_data["code"])
        try:
            self.course = Course.objects.get(code=code, open_to_join=True)
        except Course.DoesNotExist:
            raise forms.ValidationError(_("No course is open with that code.")) from None
        return code


class ResetForm(forms.Form):
    code = forms.CharField(
        label=_("Reset code"),
        max_length=40,
        widget=forms.TextInput({"autocomplete": "off"}),
        help_text=_("Your teacher or the admin gives you this."),
    )
    password = new_password()


class ErasureForm(forms.Form):
    name = forms.CharField(label=_("To confirm, type the name at the top of this page"), required=False)

    def __init__(self, *args: Any, name: str) -> None:
        super().__init__(*args)
        self.expected = name

    def clean_name(self) -> str:
        if self.cleaned_data["name"].casefold().split() != self.expected.casefold().split():
            raise forms.ValidationError(_("That is not this student's name. Nothing was erased."))
        return self.expected
