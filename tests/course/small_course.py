"""The one-lab course of docs/teachers.md, taken from that page so that the page is tested."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "teachers.md").read_text(encoding="utf-8")
PROGRAM = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
LAB_FILE = re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1]


def write_course(folder, lab_file=LAB_FILE, program=PROGRAM, number="1-1"):
    lab = folder / "course" / number
    lab.mkdir(parents=True, exist_ok=True)
    (lab / "lab.toml").write_text(lab_file, encoding="utf-8")
    (lab / "product.py").write_text(program, encoding="utf-8")
    return lab.parent
