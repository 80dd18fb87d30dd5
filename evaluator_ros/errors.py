"""The one error that users see."""


class InputError(ValueError):
    """Something the user gave cannot be used. The text names the cause and, where there is one, the fix."""


def explain(error: InputError | OSError) -> str:
    """The message for a user."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
