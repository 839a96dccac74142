"""Graphs as messages and files: .pb, .pbtxt and .meta."""
