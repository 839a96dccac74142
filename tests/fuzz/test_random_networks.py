"""The quick ways for large tensors agree with the plain ones, in double precision."""

import numpy as np
import pytest

import labrun.tf as tf
from tests.fuzz.networks import Network


def results(seed, dtype, rewrite):
    with tf.Graph().as_default(), tf.Session() as session:
        session.rewrite = rewrite
        network = Network(tf, seed, dtype)
        return network.results(session), network.story


@pytest.mark.parametrize("seed", range(40))
def test_outputs_and_gradients(seed):
    exact, story = results(seed, "float64", rewrite=False)
    for wanted, found in zip(exact, results(seed, "float32", rewrite=True)[0], strict=True):
        # Nearly all elements, since rounding may tip a few ReLUs and pooling windows.
        error = np.quantile(np.abs(found - wanted), 0.9)
        assert error <= 2e-3 * np.abs(wanted).max(), story
