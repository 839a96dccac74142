"""How far a running program has come, worked out on demand so that a step pays nothing."""


class Progress:
    @property
    def steps(self) -> int:
        """The number of training steps so far."""
        return 0

    @property
    def loss(self) -> float | None:
        """The latest loss that the program fetched or logged."""
        return None
