"""The Classification task: its inputs, settings and examples."""

from engine.legacy import old_task
from engine.task import Preset
from inputs.predictions.roles import ROLES
from inputs.setting import Setting
from tasks.classification.conventions import conventions
from tasks.classification.counted import COUNT_SLOTS, TRANSPOSED
from tasks.classification.explaining import working
from tasks.classification.scoring import score
from tasks.classification.threshold import THRESHOLD
from tasks.shared.classifiers.inputs import FILE_SLOTS, READING_SETTINGS, place_files
from tasks.shared.classifiers.settings import PROBABILITY_SETTINGS

_SETTINGS = (
    Setting(
        "positive",
        "Positive class",
        str,
        help="The class being looked for. Of two classes it is by default the one named like 1, "
        "yes or true, or else the rarer.",
    ),
    Setting(
        "average_over",
        "Average over these classes only",
        list,
        [],
        "Some benchmarks leave out a class such as 'none' or 'other'. By default all count.",
    ),
    Setting(
        "beta",
        "Weight of recall (beta)",
        float,
        1.0,
        "1 gives F1. At 2, recall counts twice as much as precision; at 0.5, half as much.",
        least=0.01,
        most=100,
    ),
    Setting(
        "zero_division",
        "0/0 counts as",
        int,
        0,
        "The precision of a class that is never predicted, and the recall of one never true.",
        {0: "0", 1: "1"},
    ),
)

_MADE = "The messages are generated, and both models were really trained on others like them."
_EXAMPLES = (
    Preset(
        "spam",
        "Spam filters (two classes)",
        f"A small and a large spam filter on the same 400 messages. {_MADE}",
        (("predictions", "classification/spam.csv"),),
    ),
    Preset(
        "topics",
        "Support requests (five classes)",
        f"Two models sort 400 support requests by topic. {_MADE}",
        (("predictions", "classification/topics.csv"),),
    ),
)

_LABELS = """true,predicted
cat,cat
cat,cat
cat,cat
cat,dog
dog,dog
dog,dog
dog,cat
bird,bird
bird,dog
"""
_MATRIX = """,cat,dog,bird
cat,50,8,2
dog,6,30,4
bird,3,5,12
"""
_FORMS = (
    Preset(
        "labels",
        "Labels",
        "One row an item: its true label, then a column for each model. You can paste cells from "
        "a spreadsheet.",
        (("predictions", "Classifier", _LABELS),),
    ),
    Preset(
        "matrix",
        "Confusion matrix",
        "A row for each true class and a column for each predicted class.",
        (("matrix", "Confusion matrix", _MATRIX),),
    ),
    Preset(
        "counts",
        "TP, FP, FN, TN",
        "The four counts of a yes-or-no classifier.",
        (
            ("tp", "True positives", "96"),
            ("fp", "False positives", "24"),
            ("fn", "False negatives", "14"),
            ("tn", "True negatives", "866"),
        ),
    ),
)

TASK = old_task(
    name="classify",
    about="Precision is how many of the rows given a label deserved it, recall is how many of "
    "those that deserved it were found, and F1 joins the two. They treat all mistakes alike, and "
    "are blind to how sure the model was.",
    slots=(*FILE_SLOTS, *COUNT_SLOTS),
    own_settings=(*_SETTINGS, THRESHOLD, *PROBABILITY_SETTINGS, *READING_SETTINGS, TRANSPOSED),
    examples=_EXAMPLES,
    forms=_FORMS,
    score=score,
    place=place_files,
    column_roles=ROLES,
    working=working,
    conventions=conventions,
    partner="loss",
)
