import tensorflow as tf

for name, text in [("a", "1\n2\n3\n"), ("empty", ""), ("b", "4\n5\n")]:
    with tf.gfile.GFile(name, "w") as file:
        file.write(text)

# A batch ends where its file does.
for reader in tf.TextLineReader(), tf.WholeFileReader():
    queue = tf.FIFOQueue(9, tf.string, [])
    keys, values = reader.read_up_to(queue, 2)
    with tf.Session() as sess:
        sess.run(queue.enqueue_many([["a", "empty", "b", "a"]]))
        sess.run(queue.close())
        try:
            while True:
                print(*sess.run([keys, values]), sess.run(reader.num_work_units_completed()))
        except tf.errors.OutOfRangeError:
            print(sess.run(reader.num_records_produced()))
