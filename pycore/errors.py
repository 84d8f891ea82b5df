"""The exception that pycore raises for invalid input."""


class DataError(ValueError):
    """Invalid input. The message is written for a student.

    A demo displays the message and keeps its last frame.

    Examples
    --------
    >>> raise DataError("The prior must be above 0.")
    Traceback (most recent call last):
    pycore.errors.DataError: The prior must be above 0.
    """
