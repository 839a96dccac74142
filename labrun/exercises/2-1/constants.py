import labrun.tf as tf

matrix = tf.constant([[0, 1], [2, 3]], name="matrix")

# Tensors that hold one value throughout. A _like op copies another tensor's shape and dtype.
zeros = tf.zeros([2, 3], tf.int32, name="zeros")  # step 1
ones = tf.ones([3], name="ones")  # step 1
zeros_like = tf.zeros_like(matrix, name="zeros_like")  # step 2
ones_like = tf.ones_like(matrix, name="ones_like")  # step 2
eights = tf.fill([2, 3], 8, name="eights")  # step 3

# range stops before its limit; linspace includes both ends.
counted = tf.range(3, 18, 3, name="counted")  # step 4
spaced = tf.linspace(10.0, 13.0, 4, name="spaced")  # step 4

# A dtype never changes by itself. A cast to integers drops the fraction.
decimals = tf.constant([1.8, -2.5, 3.0], name="decimals")
whole = tf.cast(decimals, tf.int32, name="whole")  # step 5

with tf.Session() as sess:
    for tensor in [matrix, zeros, ones, zeros_like, ones_like, eights, counted, spaced, whole]:
        print(tensor.op.name, "=", sess.run(tensor).tolist())
