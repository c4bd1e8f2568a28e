"""The errors that are the user's to mend. The command line prints them without a traceback."""


class ProblemSetsError(Exception):
    """Something is wrong with a file, a notebook or a request, and the message says what."""


class DataError(ProblemSetsError, ValueError):
    """A data set is damaged, misshapen or incomplete."""
