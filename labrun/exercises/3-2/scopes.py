import labrun.tf as tf

# A name scope is put before the name of a tf.Variable, but get_variable ignores it.
with tf.name_scope("names"):
    made = tf.Variable(1.0, name="made")  # step 1
    got = tf.get_variable("got", initializer=2.0)  # step 1
    # tf.Variable never minds a name that is taken. It picks another.
    again = tf.Variable(3.0, name="made")  # step 2

print("in name_scope:    ", made.name, got.name, again.name)

# A variable scope is put before both.
with tf.variable_scope("variables"):  # step 3
    made = tf.Variable(4.0, name="made")
    got = tf.get_variable("got", initializer=5.0)

print("in variable_scope:", made.name, got.name)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print("values:", sess.run(tf.global_variables()))
    tf.summary.FileWriter("graphs", sess.graph).close()
