class RefusedError(Exception):
    """A service will not do what was asked. The message is for the user, and nothing was changed."""
