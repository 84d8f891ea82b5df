"""The classifiers that `pycore` exports, and their numerical routines."""
