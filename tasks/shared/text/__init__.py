"""What Translation and Summaries share."""
