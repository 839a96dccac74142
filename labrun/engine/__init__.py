"""The graph engine: graphs of ops, compiled into plans that run on numpy."""
