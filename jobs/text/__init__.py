"""The Translation and Summaries jobs, which read and check their texts in the same way."""
