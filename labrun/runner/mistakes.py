"""Two mistakes that raise no error. Each gets one note, and nothing else changes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable

from labrun.engine.graph import Graph, Operation
from labrun.engine.origin import Origin, show_origin

# After how many runs a line that builds ops before each of them is called a mistake: sooner if
# it does the same thing to the same tensors every time.
_SAME_OP_AGAIN = 10
_SAME_LINE_AGAIN = 50

_SAVER_SCOPE = re.compile(r"(^|/)save(_\d+)?/")


class GraphWatch:
    def __init__(self, graph: Graph, note: Callable[[str], None]) -> None:
        self.graph = graph
        self.seen = graph.version
        """The graph's size at the last run."""
        self.logged: int | None = None
        """Its size when a FileWriter was last given it."""
        self.logged_at: Origin | None = None
        self.logged_too_early = False
        self._note = note
        self._trainable = len(self._trainable_ops())
        self._rebuilt: Counter[object] = Counter()
        self._grows = False

    def look_at_growth(self) -> None:
        """Called after a run, when the graph has grown since the one before."""
        start, self.seen = self.seen, self.graph.version
        if self._grows:
            return
        trainable, self._trainable = self._trainable, len(self._trainable_ops())
        if trainable != self._trainable:  # one more model, as in a search over learning rates
            return
        added = self.graph.get_operations()[start:]
        new = set(added)
        rebuilt: dict[object, tuple[Origin, int]] = {}
        for op in added:
            if op.origin:
                rebuilt[op.origin] = op.origin, _SAME_LINE_AGAIN
                if older := tuple(tensor.name for tensor in op.inputs if tensor.op not in new):
                    rebuilt[op.origin, op.type, older] = op.origin, _SAME_OP_AGAIN
        self._rebuilt.update(rebuilt.keys())
        for key, (origin, limit) in rebuilt.items():
            if self._rebuilt[key] >= limit:
                self._grows = True
                self._note(
                    f"{show_origin(origin)} adds ops to the graph on every pass of a loop, so "
                    "the graph keeps growing and the program gets slower. Build them once, before "
                    "the loop, and only call sess.run inside it."
                )
                return

    def look_at_logged_graph(self, fetched: Iterable[Operation]) -> None:
        """Called at the end, with everything that the program ran."""
        if self.logged is None or self.logged == self.graph.version or self._grows:
            return
        late = set(self.graph.get_operations()[self.logged :])
        model = self._model(fetched)
        if late.intersection(self._trainable_ops()) or (model and model <= late):
            self.logged_too_early = True
            self._note(
                f"{show_origin(self.logged_at)} gave the graph to a FileWriter before the model "
                f"was built, so TensorBoard shows only {self.logged} of its {self.graph.version} "
                "nodes. Create the writer after the model."
            )

    def _trainable_ops(self) -> list[Operation]:
        return [variable.op for variable in self.graph.get_collection("trainable_variables")]

    def _model(self, fetched: Iterable[Operation]) -> set[Operation]:
        """The ops that computed something, leaving out initializers, savers and summaries."""
        variables = self.graph.get_collection("variables") + self.graph.get_collection(
            "local_variables"
        )
        visited = {variable.initializer for variable in variables}
        model, pending = set(), list(fetched)
        while pending:
            op = pending.pop()
            if op in visited or _SAVER_SCOPE.search(op.name):
                continue
            visited.add(op)
            pending += [*(tensor.op for tensor in op.inputs), *op.control_inputs]
            if op.inputs and op.type != "Identity" and "Summary" not in op.type:
                model.add(op)
        return model
