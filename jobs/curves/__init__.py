"""The Training curves job."""
