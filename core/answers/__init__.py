"""Answers to questions: taking one from a reply, and matching it to the accepted ones."""
