"""The code that runs inside the Executor's subprocesses, so it must be valid on Pyodide's Python.

A job is a function that takes a `JobContext` and JSON arguments, and returns JSON. Pyodide imports
this package under another name, so its modules import each other relatively.
"""
