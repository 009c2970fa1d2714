"""Charts with their titles and notes, shown alike on a page and in its report."""
