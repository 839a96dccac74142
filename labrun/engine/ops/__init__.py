"""The ops, a file to a family. Each op has its rules, kernel, gradient and function together."""

from labrun.engine.ops import operators

operators.bind()
