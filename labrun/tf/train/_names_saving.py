"""What tf.train has for files: checkpoints, graphs, events and Example messages."""

from tensorboard.compat.proto.saver_pb2 import SaverDef

from labrun.formats.example import (
    BytesList,
    Example,
    Feature,
    FeatureList,
    FeatureLists,
    Features,
    FloatList,
    Int64List,
    SequenceExample,
)
from labrun.tf._graph_files.messages import write_graph
from labrun.tf._graph_files.meta import export_meta_graph
from labrun.tf.summary._writer import summary_iterator
from labrun.tf.train._checkpoint_reader import (
    NewCheckpointReader,
    list_variables,
    load_checkpoint,
    load_variable,
)
from labrun.tf.train._checkpoint_state import (
    checkpoint_exists,
    generate_checkpoint_state_proto,
    get_checkpoint_mtimes,
    get_checkpoint_state,
    latest_checkpoint,
    remove_checkpoint,
    update_checkpoint_state,
)
from labrun.tf.train._meta_graph import import_meta_graph
from labrun.tf.train._saver import Saver
from labrun.tf.train._warm_start import init_from_checkpoint
