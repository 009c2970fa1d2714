"""Calls of the library, with the attributes of their results that the docs name."""

import inspect

import numpy as np

import core
from tests.release import inputs

BLEU = "score precisions brevity_penalty signature sentence_scores"
ROUGE = "scores signature statistics('rougeL_f1').item_scores"
PERPLEXITY = "score scores scored_tokens line_perplexities signature nats"
PERPLEXITY += " statistics('bits_per_byte').item_scores"
LABELS = "score scores confusion per_class['dog'].precision"
LOSS = "score bits perplexity losses signature"
CALIBRATED = f"{LOSS} calibration().error calibration().brier"
CURVE = "roc_auc average_precision at(0.5).precision best_f1() for_precision(0.9) for_recall(0.9)"
PAIR = "difference interval p_value p_adjusted winner"
COMPARISON = " ".join(
    [
        "verdict winner test method cautions",
        *(f"standings[0].{name}" for name in ("name", "score", "interval")),
        *(f"pair('old','new').{name}" for name in PAIR.split()),
        "pairs[0].p_value against('old')[0].difference",
    ]
)
TEXTS = "{'old': bleu(POOR, REFERENCE), 'new': bleu(GOOD, REFERENCE)}"
MODELS = "{'old': classification(TRUE, OLD), 'new': classification(TRUE, NEW)}"

CALLS = {
    "bleu(GOOD, REFERENCE)": BLEU,
    "bleu(['a b c', 'd e'], [['a b c d', None], ['', 'd e f']])": BLEU,
    "chrf(GOOD, REFERENCE, word_order=2)": "score signature",
    "rouge(GOOD, REFERENCE)": ROUGE,
    "rouge(GOOD, REFERENCE, types=['rouge1', 'rougeL'], stem=True)": ROUGE,
    "perplexity(ngram_model(REFERENCE, smoothing='add-k'), GOOD[:2])": PERPLEXITY,
    "perplexity(ngram_model(GOOD + POOR, order=3, smoothing='kneser-ney'), GOOD[:2])": PERPLEXITY,
    "perplexity_from_logprobs([[-2.3, -4.1], [-2.9, -0.8]], lines=['a hen', 'a duck'])": PERPLEXITY,
    "classification(TRUE, OLD)": LABELS,
    "classification(TRUE, OLD, positive='dog', beta=2, zero_division=1)": LABELS,
    "classification(TRUE, OLD, average_over=['cat', 'dog'])": LABELS,
    "classification([['a', 'b'], ['b']], [['a'], ['b']])": "score scores",
    "classification_from_matrix([[96, 14], [24, 866]], ['dog', 'cat'], positive='dog')": LABELS,
    "cross_entropy(['cat', 'dog'], [[0.7, 0.3], [0.2, 0.8]], classes=['cat', 'dog'])": CALIBRATED,
    "cross_entropy(SPAM, CHANCES)": CALIBRATED,
    "cross_entropy([[0.8, 0.2]], [[2.0, -1.0]], logits=True)": LOSS,
    "cross_entropy(None, [[0.4, 0.1], [0.2]])": LOSS,
    "cross_entropy([[0, -100]], [[[0.6, 0.4], [0.5, 0.5]]], ignore_index=-100)": LOSS,
    "cross_entropy([0], [[0.6, 0.2]], renormalise=True)": LOSS,
    "threshold_curve(SPAM, CHANCES)": CURVE,
    "training_run(range(1, 7), training=TRAINING, validation=VALIDATION, unit='epoch')": (
        "best_step best_loss story.ending.kind reading signature"
    ),
    f"compare({TEXTS})": COMPARISON,
    f"compare({TEXTS}, documents=list('aabbccdd'), test='bootstrap', seed=3)": COMPARISON,
    f"compare({MODELS}, 'accuracy')": COMPARISON,
    "compare({'old': CHANCES, 'new': SPAM})": COMPARISON,
}


def attributes(call, names):
    """The named attributes of a call's result, as JSON would hold them."""
    result = eval(call, vars(inputs) | {name: getattr(core, name) for name in core.__all__})
    return {name: plain(eval(f"result.{name}", {"result": result})) for name in names}


def plain(value):
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [plain(entry) for entry in value]
    if hasattr(value, "items"):
        return {key: plain(entry) for key, entry in value.items()}
    if hasattr(value, "threshold"):
        return {name: plain(getattr(value, name)) for name in ("threshold", "precision", "recall")}
    return value


def arguments(function):
    """Each argument's kind, and its default if it has one."""
    return {
        name: [each.kind.name] + ([] if each.default is each.empty else [plain(each.default)])
        for name, each in inspect.signature(function).parameters.items()
    }
