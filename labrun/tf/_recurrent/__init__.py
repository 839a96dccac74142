"""Recurrent nets: cells, their wrappers, the loops that run them, and sequence losses."""
