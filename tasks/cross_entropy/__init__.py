"""Cross-entropy, and the checked probabilities that Classification shares with it."""
