"""Colour changes, dtypes and image files."""

import numpy as np
import tensorflow as tf

sess = tf.Session()
image = tf.constant((np.arange(18) ** 3 % 256).reshape(2, 3, 3), tf.uint8)
floats = tf.image.convert_image_dtype(image, tf.float32)


def show(y):
    print(y.shape, y.dtype.name, sess.run(y).ravel().tolist())


for x, dtype in [(image, tf.float32), (image, tf.int16), (floats, tf.uint8), (floats, tf.float64)]:
    show(tf.image.convert_image_dtype(x, dtype))
show(tf.image.convert_image_dtype(floats * 2, tf.uint8, saturate=True))
for x in (image, floats):
    show(tf.image.adjust_brightness(x, 0.3))
    show(tf.image.adjust_contrast(x, 1.7))
    show(tf.image.adjust_gamma(x, 0.5, 0.9))
    show(tf.image.adjust_hue(x, -0.21))
    show(tf.image.adjust_saturation(x, 1.3))
    show(tf.image.random_brightness(x, 0.5, seed=1))
    show(tf.image.random_contrast(x, 0.2, 1.8, seed=2))
    show(tf.image.random_hue(x, 0.3, seed=3))
    show(tf.image.random_saturation(x, 0.5, 1.5, seed=4))
    show(tf.image.per_image_standardization(x))
    show(tf.image.grayscale_to_rgb(tf.image.rgb_to_grayscale(x)))
show(tf.image.rgb_to_hsv(floats))
show(tf.image.hsv_to_rgb(floats))
show(tf.image.total_variation(tf.stack([floats, floats * 2])))
show(tf.image.psnr(image, image // 2, 255))

png = tf.image.encode_png(image)
show(tf.image.decode_png(png))
show(tf.image.decode_png(png, channels=4))
show(tf.image.decode_jpeg(png, channels=3))
show(tf.image.decode_image(png, dtype=tf.float32))
jpeg = tf.image.encode_jpeg(tf.fill([8, 8, 3], tf.constant(200, tf.uint8)))
print(jpeg, sess.run(jpeg)[:3])
show(tf.image.decode_jpeg(jpeg, 1, ratio=4, dct_method="INTEGER_ACCURATE"))
gif = "47494638376101000100800000ff80000000002c00000000010001000002024401003b"
show(tf.image.decode_gif(bytes.fromhex(gif)))
bmp = "424d3a000000000000003600000028000000010000000100000001001800" + "00" * 24 + "01020300"
show(tf.image.decode_bmp(bytes.fromhex(bmp)))
try:
    sess.run(tf.image.decode_png("no picture"))
except tf.errors.InvalidArgumentError:
    print("InvalidArgumentError")
