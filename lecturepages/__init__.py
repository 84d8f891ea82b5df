"""Markdown and Python in, a static site of interactive lecture pages out."""
