"""The Answers page's own pieces."""
