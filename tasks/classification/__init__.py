"""The Classification task, and the inputs that it shares with Cross-entropy."""
