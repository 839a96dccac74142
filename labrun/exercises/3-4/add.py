import labrun.tf as tf

a = tf.constant([1, 3, 5, 7], dtype=tf.int32, name="a")  # step 1
b = tf.constant([2, 4, 4, 8], dtype=tf.int32, name="b")  # step 1
result = tf.add(a, b, name="sum")  # step 2

with tf.Session() as sess:
    print(sess.run(result))

# TensorBoard draws the graph from the file that this writer leaves.
writer = tf.summary.FileWriter("graphs", tf.get_default_graph())  # step 3
writer.close()
