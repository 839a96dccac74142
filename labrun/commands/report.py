"""`labrun report`."""
