"""In mode w+, it is the first write that empties a file."""

import tensorflow as tf

with tf.gfile.GFile("notes.txt", "w") as file:
    file.write("kept")
with tf.gfile.GFile("notes.txt", "w+") as file:
    print(file.read())
with tf.gfile.GFile("notes.txt", "w+") as file:
    file.readline()
    file.write("new")
print(file.read())
