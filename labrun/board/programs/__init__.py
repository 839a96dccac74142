"""Programs that run outside labrun's process: in a child, or in the browser.

The Python ones are started by path and import nothing of labrun.
"""
