"""`python -m labrun`, for when the `labrun` command is not on PATH."""

import signal
from typing import NoReturn

from labrun.cli import main


class CtrlC(KeyboardInterrupt):
    """Lets labrun choose the exit status.

    Once a plain KeyboardInterrupt has passed through `exec(text)`, as it may while a dataclass is
    imported, `python -m` counts it as unhandled and ends by the signal, whoever catches it.
    """


def interrupt(*_: object) -> NoReturn:
    raise CtrlC


if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a background job ignores it
    signal.signal(signal.SIGINT, interrupt)
main(prog_name="labrun")
