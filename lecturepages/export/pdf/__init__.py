"""The PDF handout: page tree → print HTML → Typst code → PDF."""
