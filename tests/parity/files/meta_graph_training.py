"""A meta graph brings back its collections, and training goes on from where it stopped."""

import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


x = tf.placeholder(tf.float32, [None, 2], name="x")
w = tf.get_variable("w", initializer=[[1.0], [2.0]])
step = tf.Variable(0, trainable=False, name="step")
loss = tf.reduce_mean(tf.square(tf.tanh(tf.matmul(x[:, ::-1], w)) - 0.5), name="loss")
tf.add_to_collection("train", tf.train.GradientDescentOptimizer(0.5).minimize(loss, step))
tf.summary.scalar("error", loss)
for key, value in [("sizes", 3), ("rates", 0.5), ("words", "a"), ("weights", w)]:
    tf.add_to_collection(key, value)
feed = {"x:0": [[0.1, 0.2], [0.3, -0.1]]}
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(tf.get_collection("train"), feed)
    saver = tf.train.Saver(max_to_keep=3)
    saver.save(sess, "./model")
    saver.export_meta_graph("text.meta", as_text=True)
    print(list(tf.train.export_meta_graph("bare.meta", collection_list=["sizes"]).collection_def))

for source, scope in [("model.meta", None), ("text.meta", "copy")]:
    with tf.Graph().as_default(), tf.Session() as sess:
        saver = tf.train.import_meta_graph(source, clear_devices=True, import_scope=scope)
        saver.restore(sess, "./model")
        prefix = "copy/" if scope else ""
        feed = {prefix + "x:0": [[0.1, 0.2], [0.3, -0.1]]}
        print(tf.global_variables(), [v.trainable for v in tf.global_variables()])
        print([tf.get_collection(key) for key in ["sizes", "rates", "summaries"]])
        print([item.name for item in tf.get_collection("weights")], saver.saver_def.max_to_keep)
        sess.run(tf.get_collection("train"), feed)
        print(sess.run([prefix + "loss:0", tf.global_variables()], feed))
        weights = tf.trainable_variables()[0]
        print(
            sess.run(tf.gradients(sess.graph.get_tensor_by_name(prefix + "loss:0"), weights), feed)
        )
        print(tf.Variable(0.0, name="w").name, saver.save(sess, "./again"))
        sess.run(weights.initializer)
        print(weights.eval())

with tf.Graph().as_default():
    print(tf.train.import_meta_graph("bare.meta"), tf.get_collection("sizes"))
with tf.Graph().as_default(), tf.Session() as sess:
    saver = tf.train.import_meta_graph("model.meta", input_map={"x:0": tf.ones([1, 2])})
    saver.restore(sess, "./model")
    print(sess.run("loss:0"), tf.get_collection("words"))
    attempt("missing", lambda: tf.train.import_meta_graph("none.meta"))
    attempt("not a meta graph", lambda: tf.train.import_meta_graph("checkpoint"))
