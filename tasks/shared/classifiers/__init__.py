"""What Classification and Cross-entropy share."""
