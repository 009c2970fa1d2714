"""What is known of the models that BERTScore is computed with, by the last part of their names."""

from pathlib import PurePath

MULTILINGUAL = "google-bert/bert-base-multilingual-cased"

# The layers that bert-score 0.3.13 takes: those that agreed best with WMT's human ratings.
_ENGLISH_LAYERS = {
    "albert-base-v2": 9,
    "albert-large-v2": 14,
    "bart-base": 6,
    "bart-large": 10,
    "bart-large-cnn": 10,
    "bart-large-mnli": 11,
    "bert-base-uncased": 9,
    "bert-large-uncased": 18,
    "deberta-base": 9,
    "deberta-base-mnli": 9,
    "deberta-large": 16,
    "deberta-large-mnli": 18,
    "deberta-v3-base": 9,
    "deberta-v3-large": 12,
    "deberta-xlarge": 18,
    "deberta-xlarge-mnli": 40,
    "distilbert-base-uncased": 5,
    "distilroberta-base": 5,
    "electra-base-discriminator": 9,
    "mpnet-base": 8,
    "roberta-base": 10,
    "roberta-large": 17,
    "roberta-large-mnli": 19,
    "scibert_scivocab_uncased": 8,
}
TUNED_LAYERS = _ENGLISH_LAYERS | {
    "bert-base-chinese": 8,
    "bert-base-multilingual-cased": 9,
    "bert-base-turkish-cased": 10,
    "distilbert-base-multilingual-cased": 5,
    "mdeberta-v3-base": 10,
    "xlm-roberta-base": 9,
    "xlm-roberta-large": 17,
}


def tuned_layer(model: str) -> int | None:
    """The layer that bert-score takes for a model, if it is one of those above."""
    return TUNED_LAYERS.get(PurePath(model).name)


def is_for_english(model: str) -> bool:
    """Whether a model is known to have been trained on English alone."""
    return PurePath(model).name in _ENGLISH_LAYERS
