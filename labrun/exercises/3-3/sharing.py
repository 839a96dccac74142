import labrun.tf as tf


def scale(x):
    weight = tf.get_variable("weight", initializer=3.0)  # step 1
    return tf.multiply(weight, x, name="scaled")


# The first call makes the variable. With reuse=True, the second finds it.
with tf.variable_scope("layer"):
    first = scale(2.0)
with tf.variable_scope("layer", reuse=True):  # step 2
    second = scale(5.0)
print("variables:", [variable.name for variable in tf.global_variables()])

# Without reuse, a name must be new...
try:
    with tf.variable_scope("layer"):  # step 3
        scale(7.0)
except ValueError as error:
    print("without reuse:", str(error).splitlines()[0])

# ...and with reuse, it must not be.
try:
    with tf.variable_scope("elsewhere", reuse=True):  # step 4
        scale(7.0)
except ValueError as error:
    print("with reuse:", str(error).splitlines()[0])

# One assignment changes both results, because there is only one weight.
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print("with the weight at 3: ", sess.run([first, second]))
    sess.run(tf.assign(tf.global_variables()[0], 10.0))
    print("with the weight at 10:", sess.run([first, second]))
    tf.summary.FileWriter("graphs", sess.graph).close()
