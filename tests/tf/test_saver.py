"""What the Saver promises beyond the recorded cases."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

import labrun.tf as tf
from labrun.formats.checkpoint import layout, table, tensors


@pytest.fixture
def sess(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with tf.Graph().as_default(), tf.Session() as sess:
        tf.Variable(1.0, name="a")
        tf.Variable([2.0, 3.0], name="z")
        sess.run(tf.global_variables_initializer())
        yield sess


@pytest.mark.parametrize(
    ("name", "initial", "kind", "message"),
    [
        ("z", [0.0], "InvalidArgumentError", r"z is float32 of shape \[1\].*shape \[2\]"),
        ("z", [0, 0], "InvalidArgumentError", "z is int32.*holds float32"),
        ("z_1", [0.0, 0.0], "NotFoundError", "(?s)z_1.*are: z.*reset_default_graph"),
    ],
)
def test_a_failed_restore_explains_and_changes_nothing(sess, name, initial, kind, message):
    path = tf.train.Saver().save(sess, "model")
    with tf.Graph().as_default(), tf.Session() as other:
        a = tf.Variable(9.0, name="a")
        tf.Variable(initial, name=name)
        other.run(tf.global_variables_initializer())
        with pytest.raises(getattr(tf.errors, kind), match=message):
            tf.train.Saver().restore(other, path)
        assert other.run(a) == 9


def test_damage_is_refused(sess, tmp_path):
    saver = tf.train.Saver()
    saver.save(sess, "model")
    (tmp_path / "model.data-00000-of-00001").write_bytes(bytes(12))
    with pytest.raises(tf.errors.DataLossError, match="checksum"):
        saver.restore(sess, "model")


def test_a_moved_folder_with_a_chinese_name(sess, tmp_path):
    saver = tf.train.Saver()
    saver.save(sess, tmp_path / "老师" / "模型 [1]", global_step=3)
    shutil.move("老师", "学生")
    sess.run(tf.global_variables()[0].assign(5))
    saver.restore(sess, tf.train.latest_checkpoint("学生"))
    assert sess.run("a:0") == 1


def test_a_save_to_a_folders_name_is_found_again(sess):
    saver = tf.train.Saver()
    saver.save(sess, "model/")
    sess.run(tf.global_variables()[0].assign(5))
    saver.restore(sess, tf.train.latest_checkpoint("model"))
    assert sess.run("a:0") == 1


def test_two_spellings_of_a_path_are_one_checkpoint(sess):
    saver = tf.train.Saver(max_to_keep=1)
    saver.save(sess, "model")
    assert tf.train.checkpoint_exists(saver.save(sess, "./model"))


@pytest.mark.skipif(os.name == "nt", reason="a drive letter is at home on Windows")
@pytest.mark.parametrize("path", ["C:/Users/teacher/model", r"D:\lab\model"])
def test_another_computers_path_is_an_error(sess, path):
    with pytest.raises(ValueError, match="another computer"):
        tf.train.Saver().save(sess, path)
    assert os.listdir() == []


def test_restoring_a_file_of_the_checkpoint_says_what_to_write(sess):
    saver = tf.train.Saver()
    saver.save(sess, "model")
    with pytest.raises(ValueError, match="the checkpoint is 'model'"):
        saver.restore(sess, "model.meta")


@pytest.mark.parametrize(("kept", "steps"), [(5, [None] * 3), (1, range(3)), (3, range(11))])
def test_a_power_cut_leaves_a_checkpoint(sess, monkeypatch, kept, steps):
    """After each change of a name, some checkpoint consists of bytes that were forced to disk."""
    saver, step = tf.train.Saver(max_to_keep=kept), tf.global_variables()[0].assign_add(1)
    saver.save(sess, "model", steps[0])
    on_disk = {path.read_bytes() for path in Path().iterdir()}
    changes = []

    def fsync(descriptor):
        forced = (p for p in Path().iterdir() if os.path.samestat(p.stat(), os.fstat(descriptor)))
        on_disk.update(path.read_bytes() for path in forced)

    def survives(index):
        shards = layout.Header.FromString(table.decode(index.read_bytes())[b""]).num_shards
        data = Path(layout.data_path(index.stem, 0, shards))
        return {index.read_bytes(), data.read_bytes()} <= on_disk

    def watched(change):
        def changing(*paths):
            change(*paths)
            changes.append(any(map(survives, Path().glob("*.index"))))

        return changing

    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setattr(os, "replace", watched(os.replace))
    monkeypatch.setattr(os, "remove", watched(os.remove))
    for number in steps[1:]:
        sess.run(step)
        saver.save(sess, "model", number)
    assert set(changes) == {True}


def test_most_saves_under_new_names_do_not_wait_for_the_disk(sess, monkeypatch):
    saver, waits = tf.train.Saver(), set()
    monkeypatch.setattr(os, "fsync", lambda _: waits.add(step))
    for step in range(12):
        saver.save(sess, "model", step)
    assert waits == {5, 10}


def test_a_supervisor_saves_in_the_background(sess):
    with tf.train.Supervisor(logdir="run").managed_session():
        pass
    assert tf.train.list_variables("run") == [("a", []), ("z", [2])]


def test_a_step_in_another_thread_cannot_spoil_a_save(sess, monkeypatch):
    step, saver = tf.global_variables()[1].assign_add([1, 1]), tf.train.Saver()
    encode = tensors.encode

    with ThreadPoolExecutor(1) as trainer:
        trainer.submit(sess.run, step).result()

        def step_after_the_checksum(value):
            encoded = encode(value)
            trainer.submit(sess.run, step).result()
            return encoded

        monkeypatch.setattr(tensors, "encode", step_after_the_checksum)
        saver.save(sess, "model")
    assert tf.train.load_variable("model", "z").tolist() == [3, 4]


def test_two_threads_that_save_under_one_name_take_turns(sess, monkeypatch):
    step, saver = tf.global_variables()[0].assign_add(1), tf.train.Saver()
    replace = os.replace

    with ThreadPoolExecutor(1) as other:

        def save_between_the_data_and_the_index(*paths):
            monkeypatch.setattr(os, "replace", replace)
            replace(*paths)
            sess.run(step)
            wait([other.submit(saver.save, sess, "model")], timeout=0.2)  # time to barge in

        monkeypatch.setattr(os, "replace", save_between_the_data_and_the_index)
        saver.save(sess, "model")
    assert tf.train.load_variable("model", "a") == 2


def test_a_saver_that_was_never_built_does_not_pretend_to_restore(sess):
    path = tf.train.Saver().save(sess, "model")
    with pytest.raises(RuntimeError, match=r"call build\(\)"):
        tf.train.Saver(defer_build=True).restore(sess, path)
