"""tf.test: the questions that scripts ask about the hardware. labrun uses the CPU alone."""

from labrun.tf import _namespace


def is_gpu_available(cuda_only: bool = False, min_cuda_compute_capability: object = None) -> bool:
    return False


def is_built_with_cuda() -> bool:
    return False


def gpu_device_name() -> str:
    return ""


__getattr__, __dir__ = _namespace.public(__name__)
