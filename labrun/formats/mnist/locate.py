"""Where the four files come from: the folder given, else the user's cache, else a mirror."""

import os
import re
import sys
from pathlib import Path

from labrun.formats.mnist import catalog


def locate(folder: Path, source_url: str | None) -> list[Path]:
    """Training images, training labels, test images and test labels."""
    found = _files_in(folder)
    if len(found) < len(catalog.NAMES):
        if source_url and not catalog.serves_mnist(source_url):
            found = _from_other_source(folder, found, source_url)
        else:
            found = _from_cache(folder, found)
    return [found[name] for name in catalog.NAMES]


def cache_folder() -> Path:
    if chosen := os.environ.get("LABRUN_CACHE"):
        return Path(chosen, "mnist")
    system = os.environ.get("LOCALAPPDATA") or os.environ.get("XDG_CACHE_HOME")
    return Path(system or Path.home() / ".cache", "labrun", "mnist")


def _from_cache(folder: Path, found: dict[str, Path]) -> dict[str, Path]:
    if not all(catalog.is_genuine(name, path) for name, path in found.items()):
        raise _incomplete(folder, found, "The rest is not MNIST, so MNIST cannot stand in.")
    cache = cache_folder()
    if missing := _missing(_files_in(cache)):
        from labrun.formats.mnist.download import download

        download(missing, catalog.MIRRORS, cache, verify=True, wanted_in=folder)
    holds = f"only {len(found)} of the four" if found else "no"
    print(f"labrun: {folder} holds {holds} data files; using MNIST from {cache}", file=sys.stderr)
    return _files_in(cache)


def _from_other_source(folder: Path, found: dict[str, Path], url: str) -> dict[str, Path]:
    """Another set, such as Fashion-MNIST, goes into its own folder and never into the cache."""
    from labrun.formats.mnist.download import download

    if found:
        raise _incomplete(folder, found, f"The rest may not be from {url}.")
    download(catalog.NAMES, [url], folder, verify=False, wanted_in=folder)
    return _files_in(folder)


def _incomplete(folder: Path, found: dict[str, Path], reason: str) -> FileNotFoundError:
    missing = ", ".join(f"{name}.gz" for name in _missing(found))
    error = FileNotFoundError(f"{folder} lacks {missing}. {reason}")
    error.add_note("Add what is missing, or name an empty folder to have all four downloaded.")
    return error


def _missing(found: dict[str, Path]) -> list[str]:
    return [name for name in catalog.NAMES if name not in found]


def _files_in(folder: Path) -> dict[str, Path]:
    return {name: path for name in catalog.NAMES if (path := _find(name, folder))}


def _find(name: str, folder: Path) -> Path | None:
    """Also as `train-images.idx3-ubyte`, as `... (1).gz`, or unpacked into a folder of its name."""
    if (usual := folder / f"{name}.gz").is_file():
        return usual
    pattern = name.replace("-", "[-._]") + r"( ?\(\d+\))?(\.gz|\.gzip)?"
    entries = folder.iterdir() if folder.is_dir() else []
    matches = [path for path in entries if re.fullmatch(pattern, path.name, re.IGNORECASE)]
    for path in sorted(matches, key=lambda path: (len(path.name), path.name)):
        if file := path if path.is_file() else _find(name, path):
            return file
    return None
