"""Both spellings of the functions on folders, and the errors that they raise."""

import tensorflow as tf
from tensorflow.python.platform import gfile


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


def tree(levels):
    return [(folder, sorted(folders), sorted(files)) for folder, folders, files in levels]


new = tf.io.gfile
gfile.MkDir("a")
new.mkdir("a")
new.makedirs("a/b")
with gfile.GFile("t.txt", "w") as file:
    file.write("abc")
new.copy("t.txt", "a/.hidden")
gfile.Copy("t.txt", "a/.hidden", overwrite=True)
print(sorted(new.glob("a/*")), gfile.Glob(["*.txt", "a/*.png"]), sorted(new.listdir("a")))
print(tree(gfile.Walk("a")), tree(new.walk("a", topdown=False)), list(new.walk("none")))
print(gfile.Stat("t.txt").length, new.stat("a").is_directory, new.isdir("t.txt"))
attempt("rename over a file", lambda: gfile.Rename("t.txt", "a/.hidden"))
new.rename("t.txt", "a/.hidden", overwrite=True)
attempt("two levels", lambda: gfile.MkDir("c/d"))
for action in [gfile.Remove, gfile.ListDirectory, gfile.Stat, new.rmtree]:
    attempt("missing", lambda: action("t.txt"))
attempt("glob in a missing folder", lambda: gfile.Glob("none/*"))
new.remove("a/.hidden")
print(gfile.ListDirectory(dirname="a"))
