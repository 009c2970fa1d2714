"""Language models and their perplexity: counted n-grams, back-off models, log-probabilities."""
