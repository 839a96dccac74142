"""What tf.train has for sessions that look after themselves."""

from labrun.tf.train._hooks import (
    FeedFnHook,
    FinalOpsHook,
    LoggingTensorHook,
    NanLossDuringTrainingError,
    NanTensorHook,
    SecondOrStepTimer,
    SessionRunArgs,
    SessionRunContext,
    SessionRunHook,
    SessionRunValues,
)
from labrun.tf.train._monitored import (
    MonitoredSession,
    MonitoredTrainingSession,
    SingularMonitoredSession,
)
from labrun.tf.train._scaffold import ChiefSessionCreator, Scaffold
from labrun.tf.train._step_hooks import (
    CheckpointSaverHook,
    CheckpointSaverListener,
    StepCounterHook,
    StopAtStepHook,
    SummarySaverHook,
)
from labrun.tf.train._supervisor import Supervisor
