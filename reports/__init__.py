"""Outcomes to HTML, LaTeX, Markdown, CSV and JSON."""
