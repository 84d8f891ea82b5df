"""Resolved page trees in, HTML and its assets out."""
