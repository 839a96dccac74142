"""A Supervisor initialises a model or restores it from its folder, and ends on an error."""

import glob

import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


def supervisor(**options):
    tf.reset_default_graph()
    step = tf.Variable(0, name="global_step")
    tf.summary.scalar("step", step)
    return tf.train.Supervisor(**options), step


for _ in range(2):
    tf.reset_default_graph()
    step = tf.Variable(0, name="global_step")
    advance = step.assign_add(1)
    summary = tf.summary.scalar("step", step)
    sv = tf.train.Supervisor(
        logdir="run", summary_op=None, save_model_secs=0, init_fn=lambda sess: print("init_fn")
    )
    with sv.managed_session() as sess:
        print(sess.run(advance), sv.should_stop(), sv.global_step.name, sv.is_chief)
        sv.summary_computed(sess, sess.run(summary))
        print(sv.saver.save(sess, sv.save_path, global_step=sv.global_step))
        attempt("a new op", lambda: tf.constant(1))
    print(sv.should_stop())
events = [e for path in glob.glob("run/events*") for e in tf.train.summary_iterator(path)]
print(max(e.step for e in events for v in e.summary.value if v.tag == "step"))
print(tf.gfile.Exists("run/graph.pbtxt"))

sv, step = supervisor()
sess = sv.prepare_or_wait_for_session()
print(sess.run(step), sv.summary_writer, sv.save_path)
sv.request_stop()
print(sv.coord.should_stop(), sv.stop())


def fail(error):
    with supervisor()[0].managed_session():
        raise error


attempt("an error", lambda: fail(KeyError()))
attempt("the end of the data", lambda: fail(tf.errors.OutOfRangeError(None, None, "")))
attempt("never initialised", lambda: supervisor(init_op=None)[0].prepare_or_wait_for_session())
