"""Runs a page's cells in the browser. The build uses the same analysis of their code."""
