"""Mathematical and array functions that are composed from the engine's ops."""
