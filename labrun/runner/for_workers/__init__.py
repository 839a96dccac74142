"""On the import path of the processes that a program starts."""
