"""Loss curves: their best step, their smoothing, and what their shape says."""
