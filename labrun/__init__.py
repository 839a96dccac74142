"""Run TensorFlow 1 labs and scripts on numpy."""

import os

__version__ = "0.1.0"

# After a product, OpenBLAS's threads spin for 2**26 cycles, on the cores that the engine's own
# threads need. 2**19 still keeps them ready through a run of products. numpy reads this on import.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "19")
