"""How the kernel says no."""

from proofcheck.errors import InputError


class Rejected(Exception):
    """A step does not establish its goal. This says nothing about the goal itself."""


class Empty(Rejected):
    """No point of the region gives the term a value."""


class TooLarge(InputError, Rejected):
    """A stated limit of size, nesting, degree or digits was passed."""
