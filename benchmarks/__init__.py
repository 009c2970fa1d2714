"""Scoreglass timed beside its peers: `python -m benchmarks`."""
