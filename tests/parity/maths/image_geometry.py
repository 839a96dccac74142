"""Flips, crops, pads and resizes."""

import numpy as np
import tensorflow as tf

sess = tf.Session()
image = tf.constant((np.arange(24) ** 2 % 251).reshape(3, 4, 2), tf.uint8)
batch = tf.cast([image, image[::-1]], tf.float32)[..., :1]
unsized = tf.placeholder_with_default(image, [None, None, 2])


def show(y):
    print(y.shape, y.dtype.name, sess.run(y).ravel().tolist())


for x in (image, batch, unsized):
    show(tf.image.flip_left_right(x))
    show(tf.image.flip_up_down(x))
    show(tf.image.transpose_image(x))
    show(tf.image.crop_to_bounding_box(x, 1, 1, 2, 2))
    show(tf.image.pad_to_bounding_box(x, 1, 0, 4, 5))
    show(tf.image.resize_image_with_crop_or_pad(x, 6, 1))
    show(tf.image.central_crop(x, 0.5))
    for flip in (tf.image.random_flip_left_right, tf.image.random_flip_up_down):
        flipped = flip(x, seed=3)
        print([sess.run(flipped)[..., 0, 0, 0].tolist() for _ in range(6)])
for k in (1, 2, -1, tf.constant(1)):
    print(sess.run(tf.image.rot90(image, k))[..., 0].tolist())
for method in range(4):
    for size, aligned in [([5, 3], False), ([2, 7], True)]:
        show(tf.image.resize_images(image, size, method, aligned))
show(tf.image.resize(image, [3, 4]))
show(tf.image.resize(image, [2, 2], tf.image.ResizeMethod.AREA, preserve_aspect_ratio=True))
show(tf.image.resize_area(batch, [1, 3]))
for f in (tf.image.resize_bilinear, tf.image.resize_nearest_neighbor, tf.image.resize_bicubic):
    show(f(batch, [2, 5], half_pixel_centers=True))
    show(tf.gradients(f(batch, [5, 3]), batch)[0])

show(tf.image.draw_bounding_boxes(tf.zeros([1, 4, 5, 3]), [[[0, 0, 0.7, 0.8], [0.4, 0.5, 1, 2]]]))
boxes = [[0, 0, 1, 1], [0, 0.1, 1, 1.1], [1, 3, 0, 2], [0, 0.6, 1, 1.6]]
show(tf.image.non_max_suppression(boxes, [0.8, 0.9, 0.1, 0.5], 3))
begin, size, box = tf.image.sample_distorted_bounding_box(
    [40, 60, 3], [[[0.25, 0.25, 0.75, 0.75]]], min_object_covered=0.4
)
print(begin.shape, size.shape, box.shape)
begin, size = sess.run([begin, size])
print(begin[2], size[2], (begin + size)[:2] <= [40, 60], size[0] * size[1] >= 240)
for padding, rates in [("SAME", [1, 2, 1, 1]), ("VALID", [1, 1, 1, 1])]:
    show(tf.extract_image_patches(batch, [1, 2, 3, 1], [1, 1, 2, 1], rates, padding))
show(tf.image.resize_image_with_pad(image, 6, 3))
