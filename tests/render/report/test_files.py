import io

import pytest
from PIL import Image

from labrun.render.report.files import save


def png(colour):
    file = io.BytesIO()
    Image.new("RGB", (2, 2), colour).save(file, "png")
    return file.getvalue()


KINDS = pytest.mark.parametrize(
    ("name", "old", "new"),
    [("r.html", b"<p>old", b"<p>new"), ("r.png", png("red"), png("blue"))],
    ids=["html", "png"],
)


@KINDS
def test_an_untouched_file_of_labruns_is_replaced(tmp_path, name, old, new):
    before = save(tmp_path / name, old).read_bytes()
    assert save(tmp_path / name, new) == tmp_path / name
    assert (tmp_path / name).read_bytes() != before


@KINDS
@pytest.mark.parametrize("edit", [lambda data: b"x" + data[1:], lambda data: b""])
def test_a_file_that_was_edited_is_kept(tmp_path, name, old, new, edit):
    path = save(tmp_path / name, old)
    edited = edit(path.read_bytes())
    path.write_bytes(edited)
    for _ in range(2):
        assert save(path, new).stem == "r (2)"
    assert path.read_bytes() == edited


def test_a_file_that_was_asked_for_is_replaced(tmp_path):
    (tmp_path / "r.pdf").write_bytes(b"mine")
    assert save(tmp_path / "r.pdf", b"%PDF", asked_for=True).read_bytes() == b"%PDF"


def test_a_sealed_png_is_valid(tmp_path):
    path = save(tmp_path / "r.png", png("red"))
    with Image.open(path) as image:
        image.verify()
    with Image.open(path) as image:
        assert image.getpixel((0, 0)) == (255, 0, 0)
