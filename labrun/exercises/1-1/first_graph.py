import labrun.tf as tf

# These lines compute nothing yet. They add nodes to a graph, and each node is given a name.
x = tf.add(tf.constant(2), tf.constant(3))  # step 1
print("x is", x)

# Names of your own make the graph easier to read in TensorBoard.
a = tf.constant(2, name="a")  # step 2
b = tf.constant(3, name="b")  # step 2
total = tf.add(a, b, name="total")  # step 2
print("nodes:", [node.name for node in tf.get_default_graph().get_operations()])

# A session runs the graph, and only now are there numbers.
with tf.Session() as sess:
    values = sess.run([x, total])  # step 3
    print("values:", values)

writer = tf.summary.FileWriter("graphs", tf.get_default_graph())
writer.close()
