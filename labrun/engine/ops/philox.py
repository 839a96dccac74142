"""The streams of random 32-bit words behind random ops.

A seeded op draws from Philox4x32-10 (Salmon et al., 2011), keyed and stepped as in TensorFlow,
so that it gives the same numbers. An unseeded op takes numpy's quickest generator instead.
"""

from __future__ import annotations

import threading
from typing import Protocol

import numpy as np

from labrun.engine import memory, parallel
from labrun.engine.values import Array

_MULTIPLIERS = np.array([[0xD2511F53], [0xCD9E8D57]], np.uint64)
_KEY_STEPS = np.array([[0x9E3779B9], [0xBB67AE85]], np.uint64)
_LOW, _SHIFT = np.array(0xFFFFFFFF, np.uint64), np.array(32, np.uint64)
_CHUNK = 16384  # blocks; the working arrays then stay in the processor's cache
_BLOCKS_PER_ELEMENT = 256  # what TensorFlow sets aside at each run


class Stream(Protocol):
    def reserve(self, elements: int, blocks_each: int = _BLOCKS_PER_ELEMENT) -> int:
        """Set blocks aside for one run of the op, and return the number of the first."""

    def blocks(self, numbers: Array) -> Array:
        """Four words for each block number."""

    def words(self, count: int, elements: int, blocks_each: int = _BLOCKS_PER_ELEMENT) -> Array:
        """The first `count` words of one run."""


class Philox:
    def __init__(self, seed: int, seed2: int) -> None:
        key = np.array([[seed & 0xFFFFFFFF], [seed >> 32 & 0xFFFFFFFF]], np.uint64)
        self._keys = [(key + turn * _KEY_STEPS) & _LOW for turn in range(10)]
        self._seed2 = seed2
        self._next = 0
        self._ahead: dict[tuple[int, int], Array] = {}  # by first block and count
        self._lock = threading.Lock()

    def reserve(self, elements: int, blocks_each: int = _BLOCKS_PER_ELEMENT) -> int:
        with self._lock:
            first = self._next
            self._next += elements * blocks_each
        return first

    def words(self, count: int, elements: int, blocks_each: int = _BLOCKS_PER_ELEMENT) -> Array:
        first, each = self.reserve(elements, blocks_each), -(-count // 4)
        ready = self._ahead.pop((first, count), None)
        if ready is not None:
            return ready
        # A small draw costs nearly as much as thirty, so an op that runs again works ahead.
        runs = min(max(_CHUNK // 2 // each, 1), 32) if first and each else 1
        starts = [first + run * elements * blocks_each for run in range(runs)]
        numbers = np.add.outer(np.array(starts, np.uint64), np.arange(each, dtype=np.uint64))
        draws = self.blocks(numbers.reshape(-1)).reshape(runs, 4 * each)
        self._ahead = {(starts[run], count): draws[run, :count] for run in range(1, runs)}
        return draws[0, :count]

    def blocks(self, numbers: Array) -> Array:
        result = memory.empty((len(numbers), 4), np.dtype(np.uint32))
        parts = parallel.pieces(len(numbers), 1, _CHUNK)
        parallel.for_each(lambda part: self._encrypt(numbers[part], result[part]), parts)
        return result

    def _encrypt(self, numbers: Array, out: Array) -> None:
        # Rows: the counter's words 0 and 2 in `even`, its words 1 and 3 in `odd`.
        even, odd, product = memory.empty((3, 2, len(numbers)), numbers.dtype)
        even[0], even[1] = numbers & _LOW, self._seed2 & 0xFFFFFFFF
        odd[0], odd[1] = numbers >> _SHIFT, self._seed2 >> 32 & 0xFFFFFFFF
        for key in self._keys:
            np.multiply(even, _MULTIPLIERS, product)
            np.right_shift(product[::-1], _SHIFT, even)
            even ^= odd  # the high half of `odd` is left over, and goes with the mask
            even ^= key
            even &= _LOW
            odd, product = product[::-1], odd
        out[:, 0], out[:, 1], out[:, 2], out[:, 3] = even[0], odd[0], even[1], odd[1]


class Unseeded:
    def __init__(self) -> None:
        self._raw = np.random.SFC64().random_raw

    def reserve(self, elements: int, blocks_each: int = _BLOCKS_PER_ELEMENT) -> int:
        return 0

    def words(self, count: int, elements: int, blocks_each: int = _BLOCKS_PER_ELEMENT) -> Array:
        return self._raw(-(-count // 2)).view(np.uint32)[:count]

    def blocks(self, numbers: Array) -> Array:
        return self.words(4 * len(numbers), 0).reshape(-1, 4)
