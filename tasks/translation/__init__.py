"""Translation: BLEU, chrF and error rates."""
