"""Runs the authors' Python in subprocesses, and puts the results into page trees."""
