"""slim's training loop: a Supervisor around a train op."""

from __future__ import annotations

import time
from typing import Any

from labrun import tf
from labrun.engine.errors import OutOfRangeError
from labrun.engine.graph import Tensor


def train(
    train_op: Tensor,
    logdir: str | None,
    *,
    log_every_n_steps: int = 1,
    global_step: Any = None,
    number_of_steps: int | None = None,
    init_fn: Any = None,
    save_summaries_secs: float = 600,
    saver: Any = None,
    save_interval_secs: float = 600,
    session_config: Any = None,
) -> Any:
    """Train until the global step reaches number_of_steps, and return the last loss."""
    with train_op.graph.as_default():
        step = tf.train.get_or_create_global_step() if global_step is None else global_step
        saver = saver or tf.train.Saver()
        supervisor = tf.train.Supervisor(
            logdir=logdir,
            global_step=step,
            saver=saver,
            init_fn=init_fn,
            save_summaries_secs=save_summaries_secs,
            save_model_secs=save_interval_secs,
        )
    loss = None
    with supervisor.managed_session(config=session_config) as session:
        while not supervisor.should_stop():
            start = time.perf_counter()
            try:
                loss, done = session.run([train_op, step])
            except OutOfRangeError:
                break
            if log_every_n_steps and done % log_every_n_steps == 0:
                seconds = time.perf_counter() - start
                tf.logging.info("global step %d: loss = %.4f (%.3f sec/step)", done, loss, seconds)
            if number_of_steps and done >= number_of_steps:
                break
        if logdir:
            # A background save that ended after this one would pass for the latest checkpoint.
            supervisor.stop(close_summary_writer=False)
            saver.save(session, supervisor.save_path, step)
    return loss
