"""`python -m labrun`, for when the `labrun` command is not on PATH."""

from labrun.cli import main

main(prog_name="labrun")
