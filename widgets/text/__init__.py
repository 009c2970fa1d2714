"""The tabs of the Translation and Summaries pages."""
