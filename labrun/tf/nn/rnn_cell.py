"""tf.nn.rnn_cell"""

from labrun.tf import _namespace
from labrun.tf._recurrent.base import RNNCell
from labrun.tf._recurrent.cells import BasicRNNCell, GRUCell
from labrun.tf._recurrent.dropout import DropoutWrapper
from labrun.tf._recurrent.lstm import BasicLSTMCell, LSTMCell, LSTMStateTuple
from labrun.tf._recurrent.wrappers import DeviceWrapper, MultiRNNCell, ResidualWrapper

__getattr__, __dir__ = _namespace.public(__name__)
