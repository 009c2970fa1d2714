"""The tabs of the Language models page."""
