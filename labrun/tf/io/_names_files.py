"""The names in tf.io that load Pillow or the graph's protocol buffers."""

from labrun.tf._graph_files.messages import write_graph
from labrun.tf.image._codecs import (
    decode_bmp,
    decode_gif,
    decode_image,
    decode_jpeg,
    decode_png,
    encode_jpeg,
)
