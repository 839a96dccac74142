"""Write names.md, the list of the TensorFlow names that labrun has. Run it after adding one."""

import textwrap
from pathlib import Path
from types import ModuleType

import labrun.tf

PAGE = Path(__file__).with_name("names.md")
HEAD = """# Supported names

Generated from the code by `python docs/list_names.py`. Each is under `tensorflow.compat.v1` too.
[The differences](tensorflow.md#differences) from TensorFlow 1.15 have a page of their own.
"""


def sections(module, path, seen):
    seen.add(module)
    members = {name: getattr(module, name) for name in dir(module) if name[0] != "_"}
    inner = {name: value for name, value in members.items() if isinstance(value, ModuleType)}
    names = sorted(members.keys() - inner.keys() - {"annotations"}, key=lambda n: (n.lower(), n))
    if names:
        yield f"\n## {path}\n\n{textwrap.fill(', '.join(f'`{name}`' for name in names), 100)}\n"
    for name, value in sorted(inner.items()):
        if value not in seen and value.__name__ == f"{module.__name__}.{name}":
            yield from sections(value, f"{path}.{name}", seen)


def page():
    return HEAD + "".join(sections(labrun.tf, "tf", set()))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
