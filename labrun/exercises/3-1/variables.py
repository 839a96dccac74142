import labrun.tf as tf

# A variable keeps its value from one run to the next.
weight = tf.Variable(10, name="weight")  # step 1
counter = tf.Variable(0, name="counter")  # step 1

# An assignment is a node like any other: nothing changes until it is run.
set_weight = tf.assign(weight, 100, name="set_weight")  # step 3
add_three = tf.assign_add(counter, 3, name="add_three")  # step 4

with tf.Session() as sess:
    try:
        sess.run(weight)
    except tf.errors.FailedPreconditionError:
        print("A variable has no value until it is initialised.")

    sess.run(tf.global_variables_initializer())  # step 2
    print("weight before the assignment is run:", sess.run(weight))
    sess.run(set_weight)  # step 3
    print("weight afterwards:", sess.run(weight))

    print("counter:", [sess.run(add_three) for _ in range(5)])  # step 4

    tf.summary.FileWriter("graphs", sess.graph).close()
