"""The one error that users see."""


class InputError(ValueError):
    """Something the user gave cannot be used. The text names the cause and, where there is one, the fix."""
