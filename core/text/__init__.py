"""Metrics that compare an output text with its references: BLEU, chrF and ROUGE."""
