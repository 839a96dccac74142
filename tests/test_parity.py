"""Each case prints under `labrun run` what it printed on TensorFlow 1.15.5."""

from pathlib import Path

import pytest

from tests.commands.process import COMMAND
from tests.parity.check import check

CASES = sorted(Path(__file__).parent.glob("parity/*/*.py"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_case(case):
    problem = check(case, [*COMMAND, "run"], record=False)
    assert problem is None, problem
