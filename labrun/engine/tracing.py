"""Measures each node of a run, for TensorBoard's Graphs tab."""

from __future__ import annotations

import time
from typing import Any

from labrun.engine.graph import Operation
from labrun.engine.opdef import Kernel

# TensorBoard shows times for a device with a full name only.
_DEVICE = "/job:localhost/replica:0/task:0/device:CPU:0"


class Tracer:
    def __init__(self) -> None:
        self._timings: list[tuple[Operation, int, int, int]] = []

    def timed(self, op: Operation, kernel: Kernel) -> Kernel:
        def run(*values: Any, **out: Any) -> Any:
            start = time.perf_counter_ns()
            result = kernel(*values, **out)
            end = time.perf_counter_ns()
            results = result if isinstance(result, list | tuple) else [result]
            size = sum(getattr(value, "nbytes", 0) for value in results)
            self._timings.append((op.source, start, end, size))
            return result

        return run if op.source.type == op.type else kernel

    def report(self, run_metadata: Any) -> None:
        """Put the last run's measurements in a RunMetadata message."""
        timings, self._timings = self._timings, []
        if run_metadata is None:
            return
        run_metadata.step_stats.Clear()
        nodes = run_metadata.step_stats.dev_stats.add(device=_DEVICE).node_stats
        epoch = time.time_ns() - time.perf_counter_ns()
        for op, start, end, size in timings:
            micros = -(-(end - start) // 1000)
            node = nodes.add(
                node_name=op.name,
                all_start_micros=(epoch + start) // 1000,
                op_end_rel_micros=micros,
                all_end_rel_micros=micros,
                timeline_label=f"{op.name} = {op.type}({', '.join(x.op.name for x in op.inputs)})",
            )
            node.memory.add(allocator_name="cpu", total_bytes=size, peak_bytes=size)
