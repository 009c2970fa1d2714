"""Home: which page dropped files belong on."""
