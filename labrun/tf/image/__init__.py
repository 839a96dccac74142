"""tf.image"""

from labrun.engine.ops.boxes import (
    draw_bounding_boxes,
    non_max_suppression,
    sample_distorted_bounding_box,
)
from labrun.engine.ops.colour import hsv_to_rgb, rgb_to_hsv
from labrun.engine.ops.resize import (
    resize_area,
    resize_bicubic,
    resize_bilinear,
    resize_nearest_neighbor,
)
from labrun.tf import _namespace
from labrun.tf._maths.crops import random_crop
from labrun.tf._maths.patches import extract_image_patches
from labrun.tf.image._codecs import (
    decode_bmp,
    decode_gif,
    decode_image,
    decode_jpeg,
    decode_png,
    encode_jpeg,
    encode_png,
)
from labrun.tf.image._colours import (
    adjust_brightness,
    adjust_contrast,
    adjust_gamma,
    adjust_hue,
    adjust_saturation,
    convert_image_dtype,
    grayscale_to_rgb,
    per_image_standardization,
    random_brightness,
    random_contrast,
    random_hue,
    random_saturation,
    rgb_to_grayscale,
)
from labrun.tf.image._geometry import (
    ResizeMethod,
    central_crop,
    crop_to_bounding_box,
    flip_left_right,
    flip_up_down,
    pad_to_bounding_box,
    random_flip_left_right,
    random_flip_up_down,
    resize_image_with_pad,
    resize_images,
    resize_with_crop_or_pad,
    rot90,
    transpose,
)
from labrun.tf.image._geometry import resize_images as resize
from labrun.tf.image._geometry import resize_with_crop_or_pad as resize_image_with_crop_or_pad
from labrun.tf.image._geometry import transpose as transpose_image
from labrun.tf.image._measures import psnr, total_variation

__getattr__, __dir__ = _namespace.public(__name__)
