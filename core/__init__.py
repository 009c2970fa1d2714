"""The Scoreglass library: values in, frozen results out.

The names in `__all__` are the public interface. The modules behind them may change.

    old = bleu(old_outputs, references)
    new = bleu(new_outputs, references)
    compare({"old": old, "new": new}).verdict
"""

from .answers.scoring import Answers, answer_scores
from .comparison.compare import compare
from .comparison.result import Comparison
from .curves.run import TrainingRun, training_run
from .entities.result import Entities
from .entities.scoring import entity_scores
from .findings import InputError
from .labels.classification import classification, classification_from_matrix
from .labels.result import Classification
from .language_model.logprobs import perplexity_from_logprobs
from .language_model.ngram import ngram_model
from .language_model.result import Perplexity
from .language_model.scoring import perplexity
from .probabilities.loss import CrossEntropy, cross_entropy
from .probabilities.thresholds import threshold_curve
from .text.bleu import Bleu, bleu
from .text.chrf import Chrf, chrf
from .text.rouge import Rouge, rouge
from .text.ter import Ter, ter

__all__ = [
    "Answers",
    "Bleu",
    "Chrf",
    "Classification",
    "Comparison",
    "CrossEntropy",
    "Entities",
    "InputError",
    "Perplexity",
    "Rouge",
    "Ter",
    "TrainingRun",
    "answer_scores",
    "bleu",
    "chrf",
    "classification",
    "classification_from_matrix",
    "compare",
    "cross_entropy",
    "entity_scores",
    "ngram_model",
    "perplexity",
    "perplexity_from_logprobs",
    "rouge",
    "ter",
    "threshold_curve",
    "training_run",
]
