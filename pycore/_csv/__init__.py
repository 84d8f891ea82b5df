"""The implementation of `pycore.tables`: from a file's bytes to columns and their roles."""
