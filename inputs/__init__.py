"""From bytes to test sets: formats give tables, `bind` gives roles, `join` aligns the rows."""
