"""The adapter from one function to a demo's `Settings` and `frame`."""

LAYOUT_SUFFIX = "__layout"
"""Appended to the name of a demo's module, it names the generated module with its layouts."""
