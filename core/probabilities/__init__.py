"""Predicted probabilities: cross-entropy, calibration and thresholds."""
