"""Run a browser with a throwaway profile until standard input closes.

Usage: guard.py BROWSER [FLAG ...]

A browser does not notice that whoever started it has gone, so this program notices for it.
"""

import contextlib
import itertools
import os
import subprocess
import sys
import tempfile
import threading
from typing import IO

END_OF_OUTPUT = b"\n\x04\n"


def pass_on(output: IO[bytes]) -> None:
    """Returns when the last of the browser's processes has ended, since they share the pipe."""
    # Closing our output would not tell labrun: on Windows, a venv's launcher holds it open too.
    for line in itertools.chain(output, [END_OF_OUTPUT]):
        with contextlib.suppress(OSError):  # labrun has gone
            os.write(1, line)


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="labrun-", ignore_cleanup_errors=True) as profile:
        try:
            browser = subprocess.Popen(
                [*sys.argv[1:], f"--user-data-dir={profile}"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        except OSError as error:
            sys.exit(str(error))
        listener = threading.Thread(target=pass_on, args=(browser.stdout,), daemon=True)
        listener.start()
        sys.stdin.read()
        listener.join(0.5)  # labrun normally asks it to close first
        browser.terminate()
        browser.wait()
        listener.join(5)  # its other processes write to the profile until they end


if __name__ == "__main__":
    main()
