"""The inputs and settings of the Language models page."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from core.language_model.smoothing import MAX_ORDER
from engine.task import Slot
from inputs.setting import Setting

SLOTS = (
    Slot("text", "Text to score", "The text to score, one sentence a line.", many=False),
    Slot(
        "train",
        "Training text",
        "A text to count an n-gram model from, one sentence a line.",
        "--train",
    ),
    Slot(
        "logprobs",
        "Or a neural model's log-probabilities",
        "Each token's log-probability: a line of numbers a sentence, a table, or OpenAI-style "
        "JSON. The text is optional.",
        "--logprobs",
    ),
    Slot(
        "counts",
        "Bigram counts or probabilities",
        "A matrix with a row for each previous word, or rows of previous word, word and count.",
        "--counts",
        folded=True,
        table=True,
    ),
    Slot(
        "unigrams",
        "Unigram counts",
        "Rows of word and count, for a bigram table that is an excerpt of a larger one.",
        "--unigrams",
        many=False,
        folded=True,
    ),
    Slot(
        "arpa",
        "ARPA model",
        "A back-off model, as KenLM or SRILM writes it.",
        "--arpa",
        folded=True,
    ),
)

ORDERS = dict(enumerate(["Unigram", "Bigram", "Trigram", "4-gram", "5-gram"], 1))
SMOOTHINGS = {
    "none": "no smoothing",
    "add-k": "add-k",
    "interpolation": "interpolation",
    "kneser-ney": "Kneser-Ney",
}
RIVALS = {
    f"{order}-{method}": {"order": order, "smoothing": method}
    for order in ORDERS
    for method in SMOOTHINGS
}
"""The further models that one training text can give, with the settings that make each."""


def described(settings: Mapping[str, Any]) -> str:
    """'Bigram (add-k)'."""
    return f"{ORDERS[settings['order']]} ({SMOOTHINGS[settings['smoothing']]})"


SETTINGS = (
    Setting(
        "order",
        "Order",
        int,
        2,
        "The length of the n-grams: 2 predicts each word from the one before.",
        least=1,
        most=MAX_ORDER,
    ),
    Setting(
        "smoothing",
        "Smoothing",
        str,
        "none",
        "How n-grams that never occurred still get some probability.",
        {method: label[0].upper() + label[1:] for method, label in SMOOTHINGS.items()},
    ),
    Setting(
        "k", "k", float, 1.0, "What add-k adds to every count. 1 is Laplace smoothing.", least=0
    ),
    Setting(
        "vocabulary_size",
        "Vocabulary size V",
        int,
        help="Add-k's V. By default the model's words, the markers in use and one entry for "
        "unknown words, as in NLTK.",
        least=1,
    ),
    Setting(
        "weights",
        "Interpolation weights",
        str,
        help="One for each order, highest first: 0.6,0.3,0.09. What they leave of 1 is spread "
        "evenly over the vocabulary. By default the orders share 0.99 equally.",
    ),
    Setting(
        "discount",
        "Fixed discount",
        float,
        help="One discount for Kneser-Ney, such as 0.75. By default they are estimated as KenLM "
        "does.",
        least=0,
        most=1,
    ),
    Setting(
        "start_marker",
        "Start marker <s>",
        bool,
        True,
        "Predict the first word from <s>. Without it, that word takes its unigram probability.",
    ),
    Setting("end_marker", "End marker </s>", bool, True, "Predict </s> too, and count it in N."),
    Setting(
        "corpus_size",
        "Words in the whole corpus",
        int,
        help="What a first word's unigram count is divided by, where a table is an excerpt.",
        least=1,
    ),
    Setting(
        "tokenize",
        "Tokens",
        str,
        "whitespace",
        "How a line is cut into tokens.",
        {
            "whitespace": "Split at spaces",
            "punctuation": "Split off punctuation too",
            "char": "Single characters",
        },
    ),
    Setting("lowercase", "Ignore case", bool, False),
    Setting(
        "min_count",
        "Vocabulary cut-off",
        int,
        1,
        "Training words that occur fewer times than this become <unk>.",
        least=1,
    ),
    Setting(
        "also",
        "Compare with",
        list,
        [],
        "Further models from the same training text, by order and smoothing.",
        {key: described(settings) for key, settings in RIVALS.items()},
    ),
    Setting(
        "log_base",
        "Base of the logarithms",
        str,
        help="e, 2, 10 or any other number above 1. By default e.",
    ),
    Setting(
        "values",
        "The tokens' numbers are",
        str,
        help="What a file's numbers are. By default log-probabilities, or what its header says.",
        choices={
            "logprob": "Log-probabilities",
            "loss": "Losses (minus the log-probability)",
            "probability": "Probabilities",
        },
    ),
    Setting(
        "drop_padding",
        "Leave out padding",
        bool,
        False,
        "Leave out what a mask rules out, or else padding tokens, or else zeros and -100 at the "
        "end of a line of log-probabilities.",
        place="fix",
    ),
    Setting(
        "drop_first_zeros",
        "Leave out first tokens of 0",
        bool,
        False,
        "Where every text starts with a log-probability of exactly 0, take it as not scored.",
        place="fix",
    ),
    Setting(
        "table_values",
        "The bigram table holds",
        str,
        help="By default probabilities if no cell is above 1 and some are fractions.",
        choices={"counts": "Counts", "probabilities": "Probabilities"},
        place="fix",
    ),
    Setting(
        "normalize",
        "One Unicode form",
        bool,
        False,
        "Bring accents to one Unicode form (NFC) before counting.",
        place="fix",
    ),
    Setting(
        "score_empty_lines",
        "Score empty lines",
        bool,
        False,
        "Take an empty line as a sentence of no words, as KenLM and NLTK do.",
        place="fix",
    ),
    Setting(
        "repeat_end_marker",
        "Repeat </s> as NLTK does",
        bool,
        False,
        "Predict </s> order − 1 times, as NLTK's padding does.",
        place="fix",
    ),
)

READING_KEYS = (
    "start_marker",
    "end_marker",
    "tokenize",
    "lowercase",
    "normalize",
    "score_empty_lines",
)
_BY_SLOT = {
    "train": (*READING_KEYS, "order", "smoothing", "min_count", "also", "repeat_end_marker"),
    "counts": (*READING_KEYS, "smoothing", "table_values"),
    "arpa": READING_KEYS,
    "logprobs": ("log_base", "values", "drop_padding", "drop_first_zeros"),
}
_BY_METHOD = {
    "add-k": ("k", "vocabulary_size"),
    "interpolation": ("weights",),
    "kneser-ney": ("discount",),
}


def idle_settings(slots: Collection[str], settings: Mapping[str, Any]) -> Sequence[Setting]:
    """The settings that have no effect on these kinds of model, under the other settings."""
    live = {key for slot in slots for key in _BY_SLOT[slot]}
    methods = [settings["smoothing"]] * ("smoothing" in live)
    methods += [RIVALS[key]["smoothing"] for key in settings["also"] if "also" in live]
    live |= {key for method in methods for key in _BY_METHOD.get(method, ())}
    live |= {"corpus_size"} if "counts" in slots else set()
    return [setting for setting in SETTINGS if setting.key not in live]
