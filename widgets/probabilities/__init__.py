"""The tabs that work from predicted probabilities."""
