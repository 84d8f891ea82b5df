"""The Markdown parser, with one module for each extension of CommonMark."""
