"""Functions from one page tree to the next."""
