import numpy as np
import pytest

import labrun.tf as tf


@pytest.mark.parametrize("compression", ["GZIP", "ZLIB"])
def test_damage_in_a_compressed_file_is_never_a_wrong_record(tmp_path, compression):
    random, path = np.random.default_rng(0), tmp_path / "data"
    records = [random.bytes(size) for size in (0, 5, 40)]
    writer = tf.python_io.TFRecordWriter(path, compression)
    for record in records:
        writer.write(record)
    del writer  # a forgotten close loses nothing
    assert list(tf.python_io.tf_record_iterator(path, compression)) == records
    whole = path.read_bytes()
    for position in range(10, len(whole)):  # gzip does not check its first ten bytes
        flipped = bytearray(whole)
        flipped[position] ^= 1
        for content in (whole[:position], flipped):
            path.write_bytes(content)
            with pytest.raises(tf.errors.DataLossError):
                list(tf.python_io.tf_record_iterator(path, compression))
