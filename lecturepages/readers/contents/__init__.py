"""Reads the structure of a course that was written for another tool."""
