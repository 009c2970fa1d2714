"""One folder a page: its settings, scorers, own checks, wording and examples."""
