"""tf.logging: messages on stderr, by level."""

from logging import DEBUG, ERROR, FATAL, INFO, WARN

from labrun.tf import _namespace
from labrun.tf._platform.logger import (
    debug,
    error,
    fatal,
    get_verbosity,
    info,
    log,
    log_every_n,
    log_first_n,
    log_if,
    set_verbosity,
    vlog,
    warn,
    warning,
)

__getattr__, __dir__ = _namespace.public(__name__)
