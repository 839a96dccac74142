"""A model is exported with its signature, and loaded into an empty graph."""

import os

import tensorflow as tf
from tensorflow.python.saved_model import tag_constants

x = tf.placeholder(tf.float32, [None, 2], name="x")
y = tf.matmul(x, tf.Variable([[2.0], [3.0]]), name="y")
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    tf.saved_model.simple_save(sess, "simple", {"in": x}, {"out": y})
    builder = tf.saved_model.builder.SavedModelBuilder("built")
    info = tf.saved_model.utils.build_tensor_info
    signature = tf.saved_model.signature_def_utils.build_signature_def(
        {"in": info(x)}, {"out": info(y)}, "guess"
    )
    builder.add_meta_graph_and_variables(sess, [tag_constants.TRAINING], {"mine": signature})
    builder.add_meta_graph(["bare"])
    print(os.path.basename(builder.save()))
print(sorted(os.listdir("built")), sorted(os.listdir("built/variables")))

for folder, tag in [("simple", tf.saved_model.SERVING), ("built", "train")]:
    with tf.Session(graph=tf.Graph()) as sess:
        [(key, signature)] = tf.saved_model.loader.load(sess, [tag], folder).signature_def.items()
        print(key, signature.method_name, signature.inputs["in"])
        output = tf.saved_model.get_tensor_from_tensor_info(signature.outputs["out"])
        print(sess.run(output, {"x:0": [[1, 10]]}))

print([tf.saved_model.loader.maybe_saved_model_directory(name) for name in ("built", "none")])
for mistake in [
    lambda: tf.saved_model.Builder("built"),
    lambda: tf.saved_model.loader.load(tf.Session(), ["serve"], "built"),
    lambda: tf.saved_model.loader.load(tf.Session(), ["serve"], "none"),
]:
    try:
        mistake()
    except (AssertionError, RuntimeError, OSError) as error:
        print("OSError" if isinstance(error, OSError) else type(error).__name__)
