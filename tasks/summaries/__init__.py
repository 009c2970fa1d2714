"""Summaries: ROUGE."""
