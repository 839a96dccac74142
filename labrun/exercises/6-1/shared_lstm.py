import numpy as np

import labrun.tf as tf

# The network reads six digits, then six blanks, during which it says the digits backwards.
# Guessing gets one digit in ten. No number is in more than one of the three sets.
LENGTH, BLANK, UNITS = 6, 10, 96
numbers = np.random.permutation(10**LENGTH)[:22000]
digits = numbers[:, None] // 10 ** np.arange(LENGTH) % 10
train_digits, valid_digits, test_digits = np.split(digits, [20000, 21000])


class Model:
    def __init__(self, scope, is_training):
        self.inputs = tf.placeholder(tf.int32, [None, 2 * LENGTH], name="inputs")
        self.targets = tf.placeholder(tf.int64, [None, LENGTH], name="targets")

        cells = [tf.nn.rnn_cell.BasicLSTMCell(UNITS) for _ in range(2)]  # step 1
        if is_training:
            cells = [tf.nn.rnn_cell.DropoutWrapper(c, output_keep_prob=0.9) for c in cells]
        stack = tf.nn.rnn_cell.MultiRNNCell(cells)
        outputs, _ = tf.nn.dynamic_rnn(stack, tf.one_hot(self.inputs, 11), dtype=tf.float32)
        answers = tf.reshape(outputs[:, LENGTH:], [-1, UNITS])

        # With tf.Variable here, Valid and Test would each have an output layer that never learns.
        weights = tf.get_variable("weights", [UNITS, 10])  # step 2
        biases = tf.get_variable("biases", [10], initializer=tf.zeros_initializer())  # step 2
        scores = tf.matmul(answers, weights) + biases

        targets = tf.reshape(self.targets, [-1])
        errors = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=targets, logits=scores)
        loss = tf.reduce_mean(errors)
        correct = tf.equal(tf.argmax(scores, 1), targets)
        self.accuracy = tf.reduce_mean(tf.cast(correct, tf.float32), name="correct_share")

        # Merge this model's summaries, and no other's.
        tf.summary.scalar("loss", loss)
        tf.summary.scalar("accuracy", self.accuracy)
        own = tf.get_collection(tf.GraphKeys.SUMMARIES, scope)  # step 5
        self.summaries = tf.summary.merge(own)  # step 5

        if is_training:
            # Clipping keeps one steep step from undoing what has been learnt.
            variables = tf.trainable_variables()
            gradients, _ = tf.clip_by_global_norm(tf.gradients(loss, variables), 5.0)  # step 3
            self.train = tf.train.AdamOptimizer(0.01).apply_gradients(zip(gradients, variables))

    def feed(self, digits):
        blanks = np.full_like(digits, BLANK)
        return {self.inputs: np.hstack([digits, blanks]), self.targets: digits[:, ::-1]}


def build(name, reuse):
    """Each model has a name scope of its own, and all have the same variable scope."""
    with tf.name_scope(name) as scope:
        with tf.variable_scope("Model", reuse=reuse):  # step 4
            return Model(scope, is_training=name == "Train")


train_model = build("Train", reuse=False)
valid_model = build("Valid", reuse=True)
test_model = build("Test", reuse=True)
all_summaries = tf.summary.merge_all()

with tf.Session() as sess:
    writer = tf.summary.FileWriter("models", sess.graph)
    sess.run(tf.global_variables_initializer())

    try:
        sess.run(all_summaries, valid_model.feed(valid_digits))
    except tf.errors.InvalidArgumentError:
        print("merge_all fails: it needs the inputs of all three models, and only Valid is fed.")

    for step in range(601):
        batch = train_digits[np.random.randint(len(train_digits), size=64)]
        _, summary = sess.run([train_model.train, train_model.summaries], train_model.feed(batch))
        writer.add_summary(summary, step)
        if step % 100 == 0:
            fetches = [valid_model.accuracy, valid_model.summaries]
            accuracy, summary = sess.run(fetches, valid_model.feed(valid_digits))
            writer.add_summary(summary, step)
            print(f"step {step:3}   Valid accuracy {accuracy:.1%}")

    fetches = [test_model.accuracy, test_model.summaries]
    accuracy, summary = sess.run(fetches, test_model.feed(test_digits))
    writer.add_summary(summary, step)
    print(f"Test accuracy {accuracy:.1%}, against 10% for guessing")
    writer.close()
