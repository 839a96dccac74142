import labrun.tf as tf

flat = tf.constant([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12], tf.float32, name="flat")  # step 1

# 2 blocks of 3 rows of 2 columns. The values keep their order.
blocks = tf.reshape(flat, [2, 3, 2], name="blocks")  # step 2

with tf.Session() as sess:
    print(sess.run(flat))
    print(sess.run(blocks))
