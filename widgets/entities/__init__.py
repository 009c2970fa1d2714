"""The Entities page's own pieces."""
