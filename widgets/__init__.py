"""Streamlit pieces that the pages share. State and caching live here."""
