"""The Scoreglass library: values in, frozen results out."""
