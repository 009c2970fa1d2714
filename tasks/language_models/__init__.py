"""The task of the Language models page."""
