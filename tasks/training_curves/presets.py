"""The examples and the typing form of the Training curves page."""

from engine.task import Preset

_MADE = "A real run of a small classifier on generated messages"

EXAMPLES = (
    Preset(
        "overfit",
        "A run that overfits",
        f"{_MADE}, with only 400 to learn from.",
        (("log", "curves/overfit.csv"),),
    ),
    Preset(
        "improving",
        "A run stopped too early",
        f"{_MADE}, with a low learning rate.",
        (("log", "curves/improving.csv"),),
    ),
    Preset(
        "seeds",
        "Three seeds against another run",
        "Real runs of a small classifier on generated messages: one set-up under three seeds, and "
        "one with less training data.",
        (
            *(("log", f"curves/run-seed{seed}.csv") for seed in (1, 2, 3)),
            ("log", "curves/overfit.csv"),
        ),
    ),
)

_TYPED = """\
epoch,train_loss,val_loss
1,0.92,0.81
2,0.64,0.62
3,0.49,0.53
4,0.39,0.49
5,0.31,0.50
6,0.25,0.54
7,0.20,0.59
8,0.16,0.65
"""

FORMS = (
    Preset(
        "table",
        "A table of losses",
        "One row a step or epoch, typed or pasted from a spreadsheet. Leave a cell empty where "
        "nothing was logged. These starting numbers are made up.",
        (("log", "Run 1", _TYPED),),
    ),
)
