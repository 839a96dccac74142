"""Queues, readers and parsers."""
