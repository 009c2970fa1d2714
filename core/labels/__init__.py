"""Precision, recall, F1 and their relatives, from true and predicted labels."""
