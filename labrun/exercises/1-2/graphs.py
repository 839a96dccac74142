import labrun.tf as tf

# Unless you say otherwise, a node goes into the default graph.
width = tf.constant(3, name="width")
height = tf.constant(4, name="height")
area = tf.multiply(width, height, name="area")  # step 1

# A node can be tied to a device.
with tf.device("/cpu:0"):  # step 2
    half_way = tf.add(width, height, name="half_way")

# A node waits for its inputs. A control dependency makes it wait for another node too.
with tf.control_dependencies([area]):  # step 3
    perimeter = tf.add(half_way, half_way, name="perimeter")

# A second graph shares nothing with the first, and needs a session of its own.
other_graph = tf.Graph()
with other_graph.as_default():  # step 4
    product = tf.multiply(5, 6, name="product")

print("area is in the default graph:", area.graph is tf.get_default_graph())
print("product is in the default graph:", product.graph is tf.get_default_graph())
print("half_way runs on", half_way.device)
print("perimeter waits for", [node.name for node in perimeter.op.control_inputs])

with tf.Session() as sess:
    print("area and perimeter:", sess.run([area, perimeter]))
with tf.Session(graph=other_graph) as sess:  # step 4
    print("product:", sess.run(product))

tf.summary.FileWriter("default", tf.get_default_graph()).close()
tf.summary.FileWriter("other", other_graph).close()
