"""The Entities task."""
