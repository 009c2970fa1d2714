"""One module a file format. `registry` lists them."""
