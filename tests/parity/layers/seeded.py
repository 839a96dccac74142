"""Layers and functions that are built from several ops give TensorFlow's seeded numbers.

Each row is built in a seeded graph of its own. It prints its variables, a digest of its value and
of its gradients, and the next random number, which differs if the row has a node more or less.
"""

import numpy as np
import tensorflow as tf

ROWS, SEQUENCES, IMAGES = (5, 4), (2, 7, 3), (2, 6, 5, 3)


def digest(array):
    flat = np.ravel(array)
    return "%s %.4f" % (np.shape(array), 50 + flat.dot(np.cos(np.arange(flat.size))))


def show(label, shape, build, open_batch=True):
    data = np.random.RandomState(0).randn(*shape)
    with tf.Graph().as_default(), tf.Session() as sess:
        tf.set_random_seed(1)
        x = tf.placeholder(tf.float32, [None if open_batch else shape[0], *shape[1:]])
        flag = tf.placeholder(tf.bool, [])
        y = build(x, flag)
        following = tf.random_uniform([])
        variables = tf.global_variables()
        print(label, y.shape, [v.op.name for v in variables])
        penalties = tf.losses.get_regularization_losses()
        updates = tf.get_collection(tf.GraphKeys.UPDATE_OPS)
        grads = tf.gradients(tf.sin(y), [x, *tf.trainable_variables()])
        grads = [tf.convert_to_tensor(grad) for grad in grads if grad is not None]
        sess.run(tf.global_variables_initializer())
        for training in (True, False, True):
            values, _ = sess.run([[y, *grads, *penalties], updates], {x: data, flag: training})
        print(" ", *map(digest, values + sess.run(variables)))
        print(" ", digest(sess.run(y, {x: data, flag: False})), len(updates), sess.run(following))


# The layers of tf.layers draw the same weights as in TensorFlow.

layers, l2 = tf.layers, tf.contrib.layers.l2_regularizer(0.1)


show(
    "dense",
    ROWS,
    lambda x, flag: layers.dense(layers.dense(x, 3, tf.nn.relu), 2, kernel_regularizer=l2),
)
show(
    "by names",
    ROWS,
    lambda x, flag: layers.Dense(2, "tanh", kernel_initializer="ones", activity_regularizer=l2)(x),
)
show("dense on sequences", SEQUENCES, lambda x, flag: layers.dense(x, 2, use_bias=False))
show(
    "dense on fixed sequences",
    SEQUENCES,
    lambda x, flag: layers.dense(x, 2, bias_initializer=None),
    False,
)
show("conv", IMAGES, lambda x, flag: layers.conv2d(x, 2, [3, 2], 2, "same", activation=tf.nn.elu))
show("dilated", IMAGES, lambda x, flag: layers.conv2d(x, 2, 2, dilation_rate=2))
show(
    "dilated 1-D",
    SEQUENCES,
    lambda x, flag: layers.conv1d(x, 2, 2, padding="same", dilation_rate=2),
)
show("conv class", IMAGES, lambda x, flag: layers.Conv2D(2, 3, name="own").apply(x))
show("conv1d", SEQUENCES, lambda x, flag: layers.Conv1D(1, 2)(layers.conv1d(x, 2, 3, 2, "SAME")))
show("transpose", IMAGES, lambda x, flag: layers.conv2d_transpose(x, 2, 3, 2))
show(
    "transpose same",
    IMAGES,
    lambda x, flag: layers.Conv2DTranspose(2, [3, 2], [2, 3], "same")(x),
    False,
)
show("separable", IMAGES, lambda x, flag: layers.separable_conv2d(x, 2, 3, depth_multiplier=2))
show(
    "separable class",
    IMAGES,
    lambda x, flag: layers.SeparableConv2D(2, 2, 2, depthwise_regularizer=l2)(x),
    False,
)
show(
    "pools",
    IMAGES,
    lambda x, flag: layers.average_pooling2d(layers.max_pooling2d(x, 2, 1), 3, 2, "same"),
)
show(
    "pool classes",
    IMAGES,
    lambda x, flag: layers.AveragePooling2D(2, 1)(layers.MaxPooling2D(2, 2)(x)),
)
show(
    "1-D pools",
    SEQUENCES,
    lambda x, flag: layers.average_pooling1d(layers.max_pooling1d(x, 2, 1), 3, 2, "same"),
)
show(
    "1-D pool classes",
    SEQUENCES,
    lambda x, flag: layers.AveragePooling1D(2, 1)(layers.MaxPooling1D(2, 2)(x)),
)
show("flatten", IMAGES, lambda x, flag: layers.flatten(x))
show("flatten fixed", IMAGES, lambda x, flag: layers.Flatten("channels_first")(x), False)
show("dropout off", ROWS, lambda x, flag: layers.dropout(x))
show("dropout on", ROWS, lambda x, flag: layers.Dropout(0.3)(x, training=True))
show("dropout fed", ROWS, lambda x, flag: layers.dropout(x, training=flag))
show("dropout fed, fixed", ROWS, lambda x, flag: layers.dropout(x, training=flag), False)
show(
    "dropout fed rate", ROWS, lambda x, flag: layers.dropout(x, tf.constant(0.4) * 1, training=flag)
)
show("dropout idle", ROWS, lambda x, flag: layers.dropout(x, 0.0, training=flag))
show(
    "dropout by column", ROWS, lambda x, flag: layers.dropout(x, noise_shape=[1, 4], training=flag)
)

# Batch normalisation in each of its spellings and modes.

layer, contrib = tf.layers.batch_normalization, tf.contrib.layers.batch_norm


def at_once(x, is_training):
    return contrib(x, 0.5, scale=True, updates_collections=None, is_training=is_training)


show("layer, rows, False", ROWS, lambda x, flag: layer(x, momentum=0.5, training=False))
show("layer unscaled, rows, False", ROWS, lambda x, flag: layer(x, scale=False, training=False))
show("contrib, rows, False", ROWS, lambda x, flag: contrib(x, 0.5, is_training=False))
show("at once, rows, False", ROWS, lambda x, flag: at_once(x, is_training=False))
show("layer, rows, True", ROWS, lambda x, flag: layer(x, momentum=0.5, training=True))
show("layer unscaled, rows, True", ROWS, lambda x, flag: layer(x, scale=False, training=True))
show("contrib, rows, True", ROWS, lambda x, flag: contrib(x, 0.5, is_training=True))
show("at once, rows, True", ROWS, lambda x, flag: at_once(x, is_training=True))
show("layer, rows, flag", ROWS, lambda x, flag: layer(x, momentum=0.5, training=flag))
show("layer unscaled, rows, flag", ROWS, lambda x, flag: layer(x, scale=False, training=flag))
show("contrib, rows, flag", ROWS, lambda x, flag: contrib(x, 0.5, is_training=flag))
show("at once, rows, flag", ROWS, lambda x, flag: at_once(x, is_training=flag))
show("layer, images, False", IMAGES, lambda x, flag: layer(x, momentum=0.5, training=False))
show("layer unscaled, images, False", IMAGES, lambda x, flag: layer(x, scale=False, training=False))
show("contrib, images, False", IMAGES, lambda x, flag: contrib(x, 0.5, is_training=False))
show("at once, images, False", IMAGES, lambda x, flag: at_once(x, is_training=False))
show("layer, images, True", IMAGES, lambda x, flag: layer(x, momentum=0.5, training=True))
show("layer unscaled, images, True", IMAGES, lambda x, flag: layer(x, scale=False, training=True))
show("contrib, images, True", IMAGES, lambda x, flag: contrib(x, 0.5, is_training=True))
show("at once, images, True", IMAGES, lambda x, flag: at_once(x, is_training=True))
show("layer, images, flag", IMAGES, lambda x, flag: layer(x, momentum=0.5, training=flag))
show("layer unscaled, images, flag", IMAGES, lambda x, flag: layer(x, scale=False, training=flag))
show("contrib, images, flag", IMAGES, lambda x, flag: contrib(x, 0.5, is_training=flag))
show("at once, images, flag", IMAGES, lambda x, flag: at_once(x, is_training=flag))
show("at once, sequences, False", SEQUENCES, lambda x, flag: at_once(x, is_training=False))
show("at once, sequences, True", SEQUENCES, lambda x, flag: at_once(x, is_training=True))
show("at once, sequences, flag", SEQUENCES, lambda x, flag: at_once(x, is_training=flag))
show("contrib, sequences", SEQUENCES, lambda x, flag: contrib(x, is_training=flag))
show("fixed rows", ROWS, lambda x, flag: contrib(x, scale=True, activation_fn=tf.nn.relu), False)
show(
    "frozen",
    IMAGES,
    lambda x, flag: tf.layers.BatchNormalization(trainable=False)(x, training=True),
)
show("not fused", IMAGES, lambda x, flag: layer(x, fused=False, center=False, training=True))

# The layers, initializers and regularizers of tf.contrib.layers.

layers = tf.contrib.layers


def dense(x, initializer=None, regularizer=None):
    return layers.linear(x, 2, weights_initializer=initializer, weights_regularizer=regularizer)


show(
    "connected",
    ROWS,
    lambda x, flag: layers.fully_connected(layers.fully_connected(x, 3), 2, None, scope="out"),
)
show("normalizer", IMAGES, lambda x, flag: layers.conv2d(x, 2, 3, normalizer_fn=layers.batch_norm))
show(
    "convolutions",
    IMAGES,
    lambda x, flag: layers.convolution2d(layers.convolution(x, 2, 3), 2, [2, 3], 2, "VALID"),
)
show(
    "1-D",
    SEQUENCES,
    lambda x, flag: layers.conv1d(layers.convolution1d(x, 2, 3), 2, 2, biases_initializer=None),
)
show(
    "transposes",
    IMAGES,
    lambda x, flag: layers.convolution2d_transpose(layers.conv2d_transpose(x, 2, 3, 2), 1, 2),
)
show("separable", IMAGES, lambda x, flag: layers.separable_conv2d(x, 2, 3, 2))
show("depthwise", IMAGES, lambda x, flag: layers.separable_convolution2d(x, None, 3, 2))
show(
    "pools",
    IMAGES,
    lambda x, flag: layers.flatten(layers.avg_pool2d(layers.max_pool2d(x, 2, 1), 2)),
)
show("dropout", ROWS, lambda x, flag: layers.dropout(layers.dropout(x, 0.8), is_training=flag))
show("softmax", SEQUENCES, lambda x, flag: layers.softmax(x))
show("layer_norm", IMAGES, lambda x, flag: layers.layer_norm(x))
show("instance_norm", IMAGES, lambda x, flag: layers.instance_norm(x, center=False))
show("one hot", ROWS, lambda x, flag: layers.one_hot_encoding(tf.argmax(x, 1), 4) * x)
show("embed", ROWS, lambda x, flag: layers.embed_sequence(tf.argmax(x, 1), 4, 3))
show("repeat", IMAGES, lambda x, flag: layers.repeat(x, 2, layers.conv2d, 2, 3, scope="block"))
show("repeat unnamed", IMAGES, lambda x, flag: layers.repeat(x, 2, layers.conv2d, 2, 3))
show("stack", ROWS, lambda x, flag: layers.stack(x, layers.fully_connected, [3, 2]))
show(
    "he",
    ROWS,
    lambda x, flag: dense(x, layers.variance_scaling_initializer(), layers.l1_regularizer(0.1)),
)
show(
    "xavier",
    ROWS,
    lambda x, flag: dense(
        x, layers.xavier_initializer_conv2d(False), layers.l1_l2_regularizer(0.1, 0.2)
    ),
)
show(
    "sum",
    ROWS,
    lambda x, flag: dense(x, None, layers.sum_regularizer([layers.l2_regularizer(0.5), None])),
)
show("no penalty", ROWS, lambda x, flag: dense(x, None, layers.l2_regularizer(0.0)))
show(
    "apply",
    ROWS,
    lambda x, flag: layers.apply_regularization(layers.l2_regularizer(0.1), [x, x * 2]),
)

# The functions of tf.nn that are built from several ops.

nn = tf.nn


def weights(*shape):
    return tf.Variable(tf.random_normal(shape, stddev=0.3))


show("conv, one stride", IMAGES, lambda x, flag: nn.conv2d(x, weights(3, 3, 3, 2), 2, "SAME"))
show(
    "conv, margins",
    IMAGES,
    lambda x, flag: nn.conv2d(x, weights(3, 3, 3, 2), [1, 2], [[0, 0], [1, 2], [0, 1], [0, 0]]),
)
show("conv1d", SEQUENCES, lambda x, flag: nn.conv1d(x, weights(3, 3, 2), 2, "SAME"))
show("convolution", IMAGES, lambda x, flag: nn.convolution(x, weights(3, 2, 3, 2), "VALID", [1, 2]))
show(
    "transpose",
    IMAGES,
    lambda x, flag: nn.conv2d_transpose(x, weights(3, 3, 2, 3), [2, 12, 10, 2], [1, 2, 2, 1]),
)
show(
    "depthwise",
    IMAGES,
    lambda x, flag: nn.depthwise_conv2d(x, weights(3, 3, 3, 2), [1, 1, 1, 1], "SAME"),
)
show(
    "separable",
    IMAGES,
    lambda x, flag: nn.separable_conv2d(
        x, weights(2, 2, 3, 2), weights(1, 1, 6, 2), [1] * 4, "VALID"
    ),
)
show(
    "pools",
    IMAGES,
    lambda x, flag: nn.avg_pool2d(nn.max_pool2d(x, 2, 1, "SAME"), [2, 3], 2, "VALID"),
)
show(
    "1-D pools",
    SEQUENCES,
    lambda x, flag: nn.avg_pool1d(nn.max_pool1d(x, 2, 1, "SAME"), 3, 2, "VALID"),
)
show("pool", IMAGES, lambda x, flag: nn.pool(x, [2, 2], "AVG", "SAME", strides=[2, 2]))
show(
    "lrn",
    IMAGES,
    lambda x, flag: nn.lrn(nn.local_response_normalization(x, 1, 2.0, 0.5, 0.75), beta=0.6),
)
show("fused", IMAGES, lambda x, flag: nn.fused_batch_norm(x, weights(3), weights(3))[0])
show(
    "global",
    IMAGES,
    lambda x, flag: nn.batch_norm_with_global_normalization(
        x, 1.0, 4.0, weights(3), weights(3), 0.1, True
    ),
)
show("unit length", ROWS, lambda x, flag: nn.l2_normalize(x, dim=1))
show(
    "affine",
    ROWS,
    lambda x, flag: nn.relu_layer(
        nn.xw_plus_b(x, weights(4, 3), weights(3)), weights(3, 2), weights(2)
    ),
)
show("atrous", IMAGES, lambda x, flag: nn.atrous_conv2d(x, weights(2, 2, 3, 2), 2, "SAME"))
show("crelu", ROWS, lambda x, flag: nn.crelu(x))
show("swish", ROWS, lambda x, flag: nn.swish(x))
show("zeros", ROWS, lambda x, flag: nn.zero_fraction(nn.relu(x)))
show("softmax axis", SEQUENCES, lambda x, flag: nn.softmax(x, 1) + nn.log_softmax(x, dim=0))
show(
    "entropy",
    SEQUENCES,
    lambda x, flag: nn.softmax_cross_entropy_with_logits(labels=nn.softmax(x * x), logits=x),
)
show(
    "sigmoid entropy",
    ROWS,
    lambda x, flag: nn.sigmoid_cross_entropy_with_logits(labels=nn.sigmoid(x * x), logits=x),
)
show(
    "weighted entropy",
    ROWS,
    lambda x, flag: nn.weighted_cross_entropy_with_logits(nn.sigmoid(x * x), x, 2.0),
)
show("top k", SEQUENCES, lambda x, flag: nn.top_k(x, 2).values)
show("lookup", ROWS, lambda x, flag: nn.embedding_lookup(x, [[3, 1], [0, 3]]))
show("squared error", ROWS, lambda x, flag: tf.losses.mean_squared_error(x * x, x))
show("huber", ROWS, lambda x, flag: tf.losses.huber_loss(x * x, x))
show("hinge", ROWS, lambda x, flag: tf.losses.hinge_loss(x * x, x))
show("sparse", ROWS, lambda x, flag: tf.losses.sparse_softmax_cross_entropy(tf.argmax(x, 1), x))
