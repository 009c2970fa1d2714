"""The Classification page's own tabs."""
