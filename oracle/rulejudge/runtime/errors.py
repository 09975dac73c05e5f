"""Failures that a user can act on. Each carries the exit status that the command line gives it."""


class RulejudgeError(Exception):
    """A wrong call, or something that this machine lacks."""

    exit_status = 2

    @property
    def message(self) -> str:
        """The error's text. Unlike `str(error)`, it is still a `Message` if it was raised as one."""
        return self.args[0] if self.args and isinstance(self.args[0], str) else str(self)


class InputError(RulejudgeError):
    """A file that cannot be read as what it should be."""


class RejectedError(RulejudgeError):
    """Readable, but found wanting: a broken limit or a damaged pack."""

    exit_status = 1


class CompileError(RejectedError):
    """A build that failed. Its message is one line; `log` is what the compiler printed."""

    log = ""


class NoAnswerError(RulejudgeError):
    """No answer, or no fair verdict, exists for this input."""

    exit_status = 3


class ProblemFileError(RulejudgeError):
    """A fault in a teacher's problem file. Its message names that file, whatever else was being read."""
