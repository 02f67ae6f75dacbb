"""The one error that the solver reports to its user."""


class UnsupportedCase(Exception):
    """The case is invalid, too large, or uses something that the solver does not model. The message is one line."""
