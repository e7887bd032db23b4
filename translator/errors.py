class TranslatorError(ValueError):
    """A corpus, setting or model cannot be used. The message is for the user."""
