"""Run a browser with a throwaway profile until standard input closes.

Usage: guard.py BROWSER [FLAG ...]

A browser does not notice that whoever started it has gone, so this program notices for it.
"""

import os
import subprocess
import sys
import tempfile
import time


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="labrun-", ignore_cleanup_errors=True) as profile:
        try:
            browser = subprocess.Popen(
                [*sys.argv[1:], f"--user-data-dir={profile}"], stdin=subprocess.DEVNULL
            )
        except OSError as error:
            sys.exit(str(error))
        # Leave the output pipe to the browser, so that its closing means the browser has ended.
        os.close(1)
        os.close(2)
        sys.stdin.read()
        try:
            browser.wait(0.5)  # labrun normally asks it to close first
        except subprocess.TimeoutExpired:
            browser.terminate()
            browser.wait()
            time.sleep(0.2)  # its other processes write to the profile for a moment more


if __name__ == "__main__":
    main()
