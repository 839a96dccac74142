"""Finding and downloading the four files. The only server is this file's own, on loopback."""

import functools
import gzip
import hashlib
import os
import socket
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from labrun.formats import idx
from labrun.formats.mnist import catalog
from labrun.formats.mnist.locate import cache_folder, locate

GENUINE, OTHER = 1, 2


def content(name, value):
    return idx.encode(np.full((3, 2, 2) if "images" in name else 3, value, np.uint8))


def fill(folder, value, names=catalog.NAMES):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        (folder / f"{name}.gz").write_bytes(gzip.compress(content(name, value)))


def values_found(folder, source_url=None):
    return [int(idx.read(path).max()) for path in locate(folder, source_url)]


@pytest.fixture(autouse=True)
def small_mnist(tmp_path, monkeypatch):
    digests = {n: hashlib.sha256(content(n, GENUINE)).hexdigest() for n in catalog.NAMES}
    monkeypatch.setattr(catalog, "DIGESTS", digests)
    monkeypatch.setattr(catalog, "MIRRORS", [])
    monkeypatch.setenv("LABRUN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    look_up = socket.getaddrinfo

    def loopback_only(host, *details):
        assert host == "127.0.0.1"
        return look_up(host, *details)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture
def site(tmp_path):
    fill(tmp_path / "site" / "genuine", GENUINE)
    fill(tmp_path / "site" / "other", OTHER)
    fill(tmp_path / "site" / "partial", GENUINE, catalog.NAMES[:3])
    fill(tmp_path / "site" / "login", GENUINE)
    (tmp_path / "site" / "login" / f"{catalog.NAMES[1]}.gz").write_bytes(b"<html>Sign in")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_folder_wins_whatever_it_holds(tmp_path, capsys):
    fill(tmp_path / "数据 [1]", OTHER)
    fill(cache_folder(), GENUINE)
    assert values_found(tmp_path / "数据 [1]") == [OTHER] * 4
    assert capsys.readouterr().err == ""


def test_names_that_browsers_and_unzip_tools_give(tmp_path):
    renamed = [
        "train-images.idx3-ubyte",
        "train-labels-idx1-ubyte (1).gz",
        "t10k-images-idx3-ubyte/t10k-images.idx3-ubyte",
        "T10K-labels-idx1-ubyte",
    ]
    for name, path in zip(catalog.NAMES, renamed, strict=True):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(content(name, OTHER))
    assert locate(tmp_path, None) == [tmp_path / path for path in renamed]


@pytest.mark.parametrize(
    "source_url", ["", catalog.TENSORFLOW_MIRROR, "http://yann.lecun.com/exdb/mnist/"]
)
def test_the_cache_is_used_and_announced(tmp_path, capsys, source_url):
    fill(cache_folder(), GENUINE)
    assert values_found(tmp_path / "data", source_url) == [GENUINE] * 4
    assert f"using MNIST from {cache_folder()}" in capsys.readouterr().err


def test_part_of_another_set_is_never_completed(tmp_path):
    fill(cache_folder(), GENUINE)
    fill(tmp_path / "data", OTHER, catalog.NAMES[:3])
    with pytest.raises(FileNotFoundError, match=r"lacks t10k-labels-idx1-ubyte\.gz"):
        locate(tmp_path / "data", None)


def test_part_of_mnist_is_completed_aloud(tmp_path, capsys):
    fill(cache_folder(), GENUINE)
    fill(tmp_path / "data", GENUINE, catalog.NAMES[:1])
    assert values_found(tmp_path / "data") == [GENUINE] * 4
    assert "only 1 of the four" in capsys.readouterr().err


def test_downloads_from_the_first_mirror_that_has_mnist(tmp_path, site):
    catalog.MIRRORS += [f"{site}/{name}/" for name in ("gone", "other", "login", "genuine")]
    assert values_found(tmp_path / "data") == [GENUINE] * 4
    assert sorted(os.listdir(cache_folder())) == sorted(f"{name}.gz" for name in catalog.NAMES)
    catalog.MIRRORS.clear()
    assert values_found(tmp_path / "elsewhere") == [GENUINE] * 4


def test_a_failed_download_says_why_and_what_to_put_where(tmp_path, site):
    catalog.MIRRORS += [f"{site}/{name}/" for name in ("partial", "other", "login")]
    with pytest.raises(OSError, match=r"(?s)404.*checksum.*not an IDX file") as failure:
        locate(tmp_path / "data", None)
    advice, offline = failure.value.__notes__
    assert "labrun new" in offline
    assert all(str(word) in advice for word in [*catalog.NAMES, tmp_path / "data", cache_folder()])
    assert os.listdir(cache_folder()) == []


def test_another_source_bypasses_the_cache(tmp_path, site):
    fill(cache_folder(), GENUINE)
    assert values_found(tmp_path / "fashion", f"{site}/other/") == [OTHER] * 4
    assert len(os.listdir(tmp_path / "fashion")) == 4
    assert values_found(tmp_path / "data") == [GENUINE] * 4
    with pytest.raises(OSError, match="404"):
        locate(tmp_path / "data", f"{site}/gone/")


def test_another_source_does_not_complete_a_folder(tmp_path, site):
    fill(tmp_path / "data", GENUINE, catalog.NAMES[:2])
    with pytest.raises(FileNotFoundError, match="lacks t10k-images"):
        locate(tmp_path / "data", f"{site}/other/")
