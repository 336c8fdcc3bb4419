"""The package's exceptions and warnings."""


class CsmtlError(Exception):
    """An error whose message is complete without a traceback."""


class InputError(CsmtlError, ValueError):
    """A file, column or option is invalid."""


class DataWarning(UserWarning):
    """Part of the data was left out or read as missing."""
