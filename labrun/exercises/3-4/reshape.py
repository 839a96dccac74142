import labrun.tf as tf

flat = tf.constant(list(range(1, 13)), tf.float32, name="flat")  # step 1

# 2 blocks of 3 rows of 2 columns. The values keep their order.
blocks = tf.reshape(flat, [2, 3, 2], name="blocks")  # step 2

with tf.Session() as sess:
    print(sess.run(flat))
    print(sess.run(blocks))

tf.summary.FileWriter("graphs", tf.get_default_graph()).close()
