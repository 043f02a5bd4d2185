"""Errors that the user can act on. Each message is one sentence, and holds no message text."""


class KindwordError(Exception):
    """The base of every error that kindword raises on purpose."""


class InputError(KindwordError, ValueError):
    """A message, an option or a file cannot be used as given."""


class SetupError(KindwordError):
    """A model could not be downloaded, prepared or opened."""
