"""Reads notebooks: their files, the options of their cells, and their outputs."""
