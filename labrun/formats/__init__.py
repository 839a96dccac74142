"""The file formats that TensorFlow and TensorBoard read and write."""
