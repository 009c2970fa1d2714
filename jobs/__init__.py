"""One job a page: read, guess, check, score and compare, from a plain request."""
