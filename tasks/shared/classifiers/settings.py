"""The settings for reading probabilities, and those for scoring them."""

from inputs.setting import Setting

PROBABILITY_SETTINGS = (
    Setting(
        "values",
        "The model's numbers are",
        str,
        help="Left alone, they are probabilities unless the column's name says otherwise.",
        choices={
            "probabilities": "Probabilities",
            "logits": "Logits",
            "percentages": "Percentages",
            "log-probabilities": "Natural-log probabilities",
        },
    ),
    Setting(
        "probability_of",
        "Probabilities belong to",
        str,
        help="Whether a column is one class's probability, or that of whichever class won.",
        choices={"class": "A fixed class", "winner": "The predicted class"},
        place="fix",
    ),
    Setting(
        "score_class",
        "Class of a lone probability column",
        str,
        help="With two classes and one column of numbers: the class that the column is for.",
        place="fix",
    ),
    Setting(
        "renormalise",
        "Rescale each row to sum to 1",
        bool,
        False,
        "Divide each row of probabilities by its sum.",
        place="fix",
    ),
    Setting(
        "padding",
        "Padding label",
        str,
        help="Rows with this true label are not scored. Left alone, -100, <pad> and [PAD] are "
        "padding. Give 'none' to score every row.",
        place="fix",
    ),
)
"""Both classifier tasks have these."""

LOSS_SETTINGS = (
    Setting(
        "positive",
        "Positive class",
        str,
        help="Of two classes, the one that counts as y = 1.",
    ),
    Setting(
        "clip",
        "Clip probabilities at",
        float,
        help="Keep probabilities this far from 0 and 1, so that no loss is infinite. "
        "scikit-learn clips at 2.2e-16.",
        least=0,
        most=0.1,
    ),
)
