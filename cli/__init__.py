"""The same tasks as the pages, for scripts and CI."""
