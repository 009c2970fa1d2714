"""The Classification job, and the inputs that it shares with Cross-entropy."""
