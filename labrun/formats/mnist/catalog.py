"""What MNIST's files are called, what they hold and who serves them."""

import hashlib
from pathlib import Path

from labrun.formats import idx

# SHA-256 of each file unpacked, so that it does not matter how a mirror compressed it.
DIGESTS = {
    "train-images-idx3-ubyte": "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
    "train-labels-idx1-ubyte": "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
    "t10k-images-idx3-ubyte": "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
    "t10k-labels-idx1-ubyte": "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
}
NAMES = list(DIGESTS)

TENSORFLOW_MIRROR = "https://storage.googleapis.com/cvdf-datasets/mnist/"
# PaddlePaddle's mirror comes first because it is inside China; then torchvision's.
MIRRORS = [
    "https://dataset.bj.bcebos.com/mnist/",
    "https://ossci-datasets.s3.amazonaws.com/mnist/",
    TENSORFLOW_MIRROR,
]
_ORIGINAL_SITE = "://yann.lecun.com/exdb/mnist/"  # no longer serves the files


def serves_mnist(url: str) -> bool:
    return url in (TENSORFLOW_MIRROR, *MIRRORS) or url.endswith(_ORIGINAL_SITE)


def is_genuine(name: str, path: Path) -> bool:
    return hashlib.sha256(idx.encode(idx.read(path))).hexdigest() == DIGESTS[name]
