"""A course: its labs, their starters, and the checks that judge a program."""
