"""Show a course and its executions: in the terminal, as JSON and as a report."""
