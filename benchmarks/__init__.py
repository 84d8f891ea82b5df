"""Benchmarks against stock Pyodide, and the mock hosts that the tests also use."""
