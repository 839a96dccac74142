import pytest

import labrun.tf as tf


@pytest.fixture
def session():
    """The default session, on a new default graph."""
    with tf.Session(graph=tf.Graph()) as session:
        yield session
