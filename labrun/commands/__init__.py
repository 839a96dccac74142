"""One small module a command. The command line imports each only when it is called."""
