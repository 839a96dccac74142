"""The four IDX files of MNIST, or of a set laid out like it: finding and downloading them."""
