"""MonitoredTrainingSession initialises or restores, calls its hooks, and saves on the way."""

import glob
import logging

import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


class Echo(logging.Handler):
    def emit(self, record):
        if record.getMessage().startswith("lab"):
            print(record.getMessage().split(" (")[0])


class Watcher(tf.train.SessionRunHook):
    def begin(self):
        print("begin", tf.get_default_graph().finalized)

    def after_create_session(self, session, coord):
        print("created", session.graph.finalized, coord.should_stop())

    def before_run(self, run_context):
        return tf.train.SessionRunArgs({"loss": "loss:0"})

    def after_run(self, run_context, run_values):
        print(run_values.results, run_context.original_args.fetches.name)

    def end(self, session):
        print("end", session.run("w:0"))


class Listener(tf.train.CheckpointSaverListener):
    def after_save(self, session, global_step_value):
        print("saved", global_step_value)
        return global_step_value >= 2


def model():
    tf.reset_default_graph()
    target = tf.placeholder_with_default(1.0, [], name="target")
    loss = tf.square(tf.Variable(0.0, name="w") - target, name="loss")
    tf.summary.scalar("error", loss)
    step = tf.train.get_or_create_global_step()
    return loss, tf.train.GradientDescentOptimizer(0.25).minimize(loss, step, name="train")


def train(session, op):
    with session as sess:
        while not sess.should_stop():
            sess.run(op)
        attempt("after the stop", lambda: sess.run(op))
    print("closed", sess.should_stop(), tf.get_default_graph().finalized)


tf.get_logger().addHandler(Echo())
tf.logging.set_verbosity(tf.logging.INFO)
for stop in [{"last_step": 3}, {"num_steps": 2}]:
    loss, op = model()
    hooks = [tf.train.StopAtStepHook(**stop), Watcher()]
    hooks.append(tf.train.LoggingTensorHook({"lab": loss}, every_n_iter=2))
    options = {"save_checkpoint_steps": 2, "save_summaries_steps": 2, "log_step_count_steps": 2}
    train(tf.train.MonitoredTrainingSession(checkpoint_dir="run", hooks=hooks, **options), op)
    print(list(tf.train.get_checkpoint_state("run").all_model_checkpoint_paths))
events = [e for path in glob.glob("run/events*") for e in tf.train.summary_iterator(path)]
print(sorted((value.tag, event.step) for event in events for value in event.summary.value))
print(tf.gfile.Exists("run/graph.pbtxt"))

loss, op = model()
scaffold = tf.train.Scaffold(init_fn=lambda scaffold, sess: print("init_fn", sess.run("w:0")))
final = tf.train.FinalOpsHook(loss)
hooks = [final, tf.train.FeedFnHook(lambda: {"target:0": 4}), tf.train.StepCounterHook(1)]
hooks.append(
    tf.train.CheckpointSaverHook("b", save_steps=2, scaffold=scaffold, listeners=[Listener()])
)
hooks.append(tf.train.SummarySaverHook(1, output_dir="b", scaffold=scaffold))
train(tf.train.MonitoredSession(tf.train.ChiefSessionCreator(scaffold), hooks), op)
print(final.final_ops_values)

loss, op = model()
with tf.train.SingularMonitoredSession([tf.train.NanTensorHook(loss)], checkpoint_dir="b") as sess:
    print(sess.raw_session().run("w:0"))
    attempt("a new op", lambda: tf.constant(1))
    attempt("diverged", lambda: sess.run(op, {"target:0": float("nan")}))
    raise tf.errors.OutOfRangeError(None, None, "the data has run out")
timer = tf.train.SecondOrStepTimer(every_steps=2)
print(timer.update_last_triggered_step(1), [timer.should_trigger_for_step(n) for n in (1, 2, 3)])
tf.reset_default_graph()
attempt("no global step", lambda: tf.train.MonitoredSession(hooks=[tf.train.StopAtStepHook(1)]))
