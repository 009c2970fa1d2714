"""The version that signatures, reports and the package carry."""

VERSION = "1.0.0"
