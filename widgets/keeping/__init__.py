"""Keeping a visitor's work in their own browser, so that it outlasts the session."""
