import labrun.tf as tf

# A placeholder is a gap in the graph, to be filled at each run. None stands for any length.
x = tf.placeholder(tf.float32, shape=[None], name="x")  # step 1
y = tf.add(2 * x, 1, name="y")  # step 1

# One row for each student, one column for each of three exams.
marks = tf.placeholder(tf.float32, shape=[None, 3], name="marks")  # step 3
averages = tf.reduce_mean(marks, axis=1, name="averages")  # step 3

with tf.Session() as sess:
    # The same graph, with different data.
    print("y:", sess.run(y, feed_dict={x: [1, 2, 3]}))  # step 2
    print("y:", sess.run(y, feed_dict={x: [10, 20]}))  # step 2

    table = [[70, 80, 90], [55, 60, 80]]
    print("averages:", sess.run(averages, feed_dict={marks: table}))  # step 3

    try:
        sess.run(y)
    except tf.errors.InvalidArgumentError:
        print("With nothing fed to x, y cannot be computed.")

    tf.summary.FileWriter("graphs", sess.graph).close()
