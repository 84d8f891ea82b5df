"""Source files in, a `Course` and its `PageTree`s out."""
