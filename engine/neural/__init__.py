"""Neural models: which are on offer, downloading them with consent, and loading them safely."""
