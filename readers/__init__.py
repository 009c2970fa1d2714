"""Bytes to tables, texts and models."""
