"""The Training curves task."""
