import labrun.tf as tf

# The mistake: tf.add is called inside the loop, so every turn adds another node.
with tf.Graph().as_default() as lazy_graph, tf.Session() as sess:
    x = tf.constant(10, name="x")
    y = tf.constant(20, name="y")
    for _ in range(10):
        sess.run(tf.add(x, y))

# The cure: build the node once, and run it as often as you like.
with tf.Graph().as_default() as tidy_graph, tf.Session() as sess:
    x = tf.constant(10, name="x")
    y = tf.constant(20, name="y")
    total = tf.add(x, y, name="total")  # step 1
    for _ in range(10):
        sess.run(total)  # step 2

print("built inside the loop:", len(lazy_graph.get_operations()), "nodes")
print("built before the loop:", len(tidy_graph.get_operations()), "nodes")

tf.summary.FileWriter("lazy", lazy_graph).close()
tf.summary.FileWriter("tidy", tidy_graph).close()
