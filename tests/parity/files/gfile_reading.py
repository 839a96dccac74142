"""GFile opens on first use, counts in bytes, and drops carriage returns from lines only."""

import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


tf.gfile.GFile("never.txt", "w").close()
print(tf.gfile.Exists("never.txt"), tf.gfile.GFile("none.txt").name)
attempt("mode", lambda: tf.gfile.GFile("t.txt", "x"))
attempt("no folder", lambda: tf.gfile.GFile("no/t.txt", "w").write("a"))
with tf.io.gfile.GFile("t.txt", "w") as file:
    file.write("a\r\n中b\n")
    file.write(b"c")
    file.flush()
    attempt("read while writing", file.read)
    print(file.tell(), file.mode)
with tf.gfile.GFile("t.txt", "a") as file:
    file.write("d")
with tf.gfile.GFile("t.txt") as file:
    attempt("write while reading", lambda: file.write("a"))
    print(ascii(file.readline()), file.tell(), ascii(file.read(3)), file.size(), file.seekable())
    file.seek(-2, 2)
    print(next(file))
    file.seek(0)
    print(ascii(file.read()))
print(list(tf.gfile.GFile("t.txt", "rb")))
print(tf.compat.as_bytes("中"), tf.compat.as_text(b"a"), tf.compat.as_str(b"b"))
print(tf.compat.as_str_any(3), tf.compat.as_str_any(b"c"), tf.compat.path_to_str("d"))
attempt("a number as bytes", lambda: tf.compat.as_bytes(3))
