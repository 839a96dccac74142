"""Queues, readers, parsing and strings."""

from labrun.tf._input.decoding import decode_csv, decode_raw, string_to_number
from labrun.tf._input.examples import (
    FixedLenFeature,
    VarLenFeature,
    parse_example,
    parse_single_example,
)
from labrun.tf._input.files import matching_files, read_file, write_file
from labrun.tf._input.queues import FIFOQueue, PaddingFIFOQueue, QueueBase, RandomShuffleQueue
from labrun.tf._input.readers import (
    FixedLengthRecordReader,
    TextLineReader,
    TFRecordReader,
    WholeFileReader,
)
from labrun.tf._input.strings import as_string, reduce_join, string_join, string_split, substr
