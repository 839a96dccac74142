"""Mathematics and array functions beyond the core."""
