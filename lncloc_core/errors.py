"""Errors whose message is written for the user; interfaces show them without a traceback."""

from collections.abc import Iterable


class LnclocError(Exception):
    """Base of every error that names a cause the user can act on."""


class InputError(LnclocError, ValueError):
    """A file, sequence or option cannot be used."""


class ModelError(LnclocError, ValueError):
    """A model folder is missing, damaged or not for this task."""


class DownloadError(LnclocError, OSError):
    """A remote file or service could not be had."""


def require_known(what: str, name: str, known: Iterable[str]) -> str:
    """Return the known spelling of `name`, or raise an error that lists the choices."""
    choices = list(known)
    if name in choices:
        return name
    for choice in choices:
        if choice.casefold() == name.casefold():
            return choice
    raise InputError(f"Unknown {what} {name!r}. Known: {', '.join(choices)}.")
