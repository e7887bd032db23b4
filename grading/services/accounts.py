from django.utils.crypto import salted_hmac

from grading.models import User


def needs_setup() -> bool:
    return not User.objects.filter(role=User.Role.ADMIN).exists()


def setup_token() -> str:
    """Printed by `serve`, so that a stranger on the network cannot be the first to make the admin's account."""
    return salted_hmac("first admin", "").hexdigest()[:20]
