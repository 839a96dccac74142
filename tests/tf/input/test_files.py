import pytest

import labrun.tf as tf

TABLE = "1,2.5,张\n3,4,b\n"


def through_reader(sess, path):
    line = tf.TextLineReader().read(tf.train.string_input_producer([str(path)], 1)).value
    batch = tf.train.batch(
        tf.decode_csv(line, [[0], [0.0], [""]]), 9, allow_smaller_final_batch=True
    )
    sess.run(tf.local_variables_initializer())
    coord = tf.train.Coordinator()
    tf.train.start_queue_runners(sess, coord)
    try:
        return sess.run(batch)
    finally:
        coord.join()


def through_dataset(sess, path):
    lines = tf.data.TextLineDataset(str(path))
    rows = lines.map(lambda line: tf.decode_csv(line, [[0], [0.0], [""]])).batch(9)
    return sess.run(rows.make_one_shot_iterator().get_next())


@pytest.fixture(params=[through_reader, through_dataset])
def read(request, sess, tmp_path):
    def read(content):
        path = tmp_path / "成绩 表.csv"
        path.write_bytes(content)
        return [column.tolist() for column in request.param(sess, path)]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_csv_as_it_is_saved(read, encoding, ending):
    found = read(TABLE.replace("\n", ending).encode(encoding))
    assert found == [[1, 3], [2.5, 4], ["张".encode(), b"b"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TABLE.encode("utf-16"), "UTF-16"),
        (TABLE.encode() + b"\n", "empty line"),
        (TABLE.replace(",", ";").encode(), "field_delim=';'"),
        (b"n,x,name\n" + TABLE.encode(), "Skip a header"),
    ],
)
def test_csv_that_cannot_be_read_names_the_cause(read, content, cause):
    with pytest.raises(tf.errors.InvalidArgumentError, match=cause):
        read(content)


def test_an_empty_file_is_not_read_forever(sess, tmp_path):
    (tmp_path / "empty").touch()
    line = tf.TextLineReader().read(tf.train.string_input_producer([str(tmp_path / "empty")]))
    tf.train.start_queue_runners(sess)
    with pytest.raises(tf.errors.InvalidArgumentError, match="empty, found none"):
        sess.run(line)


@pytest.mark.parametrize(
    ("spoil", "word"),
    [(lambda data: data[:-2], "truncated"), (lambda data: data.replace(b"two", b"too"), "damaged")],
)
def test_damaged_records_are_named_after_the_good_ones(sess, tmp_path, spoil, word):
    path = tmp_path / "records"
    with tf.io.TFRecordWriter(path) as writer:
        writer.write(b"one")
        writer.write(b"two")
    path.write_bytes(spoil(path.read_bytes()))
    by_reader = tf.TFRecordReader().read(tf.train.string_input_producer([str(path)])).value
    by_dataset = tf.data.TFRecordDataset(str(path)).make_one_shot_iterator().get_next()
    tf.train.start_queue_runners(sess)
    for record in (by_reader, by_dataset):
        assert sess.run(record) == b"one"
        with pytest.raises(tf.errors.DataLossError, match=f"records is {word}"):
            sess.run(record)


def test_a_pattern_without_a_match_is_named(sess, tmp_path):
    names = tf.data.Dataset.list_files(str(tmp_path / "*.png"))
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"No file matches .*\.png"):
        sess.run(names.make_one_shot_iterator().get_next())
