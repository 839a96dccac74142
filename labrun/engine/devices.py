"""Device names. They are recorded and drawn; every op runs on the CPU."""

from __future__ import annotations

import re

_PART = re.compile(r"(job|replica|task):[^:]+|(?:device:(\w+)|(?i:(cpu|gpu)))(?::(\d+|\*))?")
_ORDER = ("job", "replica", "task", "device")


def _parse(name: str) -> dict[str, str]:
    parts = {}
    for text in filter(None, name.split("/")):
        match = _PART.fullmatch(text)
        if match is None:
            raise ValueError(f"Expected a device such as '/cpu:0', found {name!r}.")
        if match[1]:
            parts[match[1]] = text
        else:
            parts["device"] = f"device:{(match[2] or match[3]).upper()}:{match[4] or '*'}"
    return parts


def merge_devices(outer: str, inner: str) -> str:
    """The full spelling of `inner`, with what it leaves open taken from `outer`."""
    parts = _parse(outer) | _parse(inner)
    return "".join(f"/{parts[key]}" for key in _ORDER if key in parts)
