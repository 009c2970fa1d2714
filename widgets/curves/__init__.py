"""The tabs of the Training curves page."""
