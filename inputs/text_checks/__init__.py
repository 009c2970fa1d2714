"""What can be wrong with outputs and references before they are scored, and its repair."""
