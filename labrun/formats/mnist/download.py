"""Downloading the files: all of them or none, each checked before it gets its name."""

import os
import sys
from contextlib import ExitStack
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TransferSpeedColumn

from labrun.formats.files import draft_of
from labrun.formats.mnist import catalog

TIMEOUT_SECONDS = 10


def download(
    names: list[str], mirrors: list[str], folder: Path, *, verify: bool, wanted_in: Path
) -> None:
    """Fill `folder` from the first mirror that works. `wanted_in` is the program's own folder."""
    failures = []
    for mirror in mirrors:
        print(f"labrun: downloading the data from {mirror}", file=sys.stderr)
        try:
            return _download_from(mirror, names, folder, verify)
        except (OSError, HTTPException, ValueError) as cause:
            failures.append(f"  {mirror}: {cause}")
    summary = f"{wanted_in} does not hold the data, and downloading it failed:"
    error = OSError("\n".join([summary, *failures]))
    files = "".join(f"\n  {name}.gz" for name in catalog.NAMES)
    places = dict.fromkeys(os.path.abspath(place) for place in (wanted_in, folder))
    error.add_note(f"Put these four files, gzipped or not, in {' or in '.join(places)}:{files}")
    if verify:  # MNIST was wanted, not another set
        error.add_note("To practise offline, `labrun new` writes a sample with each MNIST lab.")
    raise error


def _download_from(mirror: str, names: list[str], folder: Path, verify: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        drafts = {}
        for name in names:
            target = folder / f"{name}.gz"
            drafts[target] = draft = Path(stack.enter_context(draft_of(str(target))))
            _fetch(f"{mirror.rstrip('/')}/{target.name}", draft, target.name)
            _check(name, draft, verify)
        for target, draft in drafts.items():
            draft.replace(target)


def _check(name: str, path: Path, verify: bool) -> None:
    try:
        genuine = catalog.is_genuine(name, path)
    except ValueError:
        raise ValueError(f"{name}.gz arrived damaged, or is not an IDX file") from None
    if verify and not genuine:
        raise ValueError(f"{name}.gz does not match MNIST's checksum")


def _fetch(url: str, path: Path, label: str) -> None:
    console = Console(stderr=True)
    columns = TextColumn(label), BarColumn(), DownloadColumn(), TransferSpeedColumn()
    with (
        urlopen(url, timeout=TIMEOUT_SECONDS) as response,
        path.open("wb") as file,
        Progress(*columns, console=console, disable=not console.is_terminal) as progress,
    ):
        task = progress.add_task(label, total=int(response.headers["Content-Length"] or 0) or None)
        while chunk := response.read(1 << 16):
            file.write(chunk)
            progress.advance(task, len(chunk))
