"""The same jobs as the pages, for scripts and CI."""
