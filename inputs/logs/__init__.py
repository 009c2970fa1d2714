"""Training logs, from any tool, as named runs of loss curves."""
