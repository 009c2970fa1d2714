"""The job of the Language models page."""
