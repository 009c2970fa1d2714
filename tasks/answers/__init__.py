"""The Answers task."""
