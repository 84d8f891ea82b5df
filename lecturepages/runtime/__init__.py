"""The Python that runs in the browser: fetched, compiled, trimmed and packed."""
