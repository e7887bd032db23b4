from django.db import models
from django.utils.translation import gettext_lazy as _

from grading.models.accounts import User


class AuditEvent(models.Model):
    """Something done to an account or to a student's data. Marks need none: their own rows are never changed."""

    class Action(models.TextChoices):
        ACCOUNT_MADE = "account_made", _("Made the account")
        ACCOUNT_CHANGED = "account_changed", _("Changed the account")
        PASSWORD_SET = "password_set", _("Set the password")
        CODE_ISSUED = "code_issued", _("Issued a reset code")
        CODE_USED = "code_used", _("Used a reset code")
        EXPORTED = "exported", _("Exported a student's data")
        ERASED = "erased", _("Erased a student's data")

    action = models.CharField(max_length=20, choices=Action)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    subject = models.ForeignKey(User, models.SET_NULL, null=True, related_name="audit_events")
    detail = models.TextField(blank=True)
    """Never a name or a text, since it outlives an erasure."""
    created_at = models.DateTimeField(auto_now_add=True)
