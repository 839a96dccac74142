"""The report that a student hands in: one HTML page, and the pictures in it."""
