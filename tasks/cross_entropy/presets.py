"""The Cross-entropy page's examples, and the tables that typing starts from."""

from engine.task import Preset

_GENERATED = "The texts are generated from model-written templates; the models were really trained."
_MADE_UP = "The starting numbers are model-written."

EXAMPLES = (
    Preset(
        "spam",
        "Spam or not",
        f"Two spam filters' probabilities for 400 messages. {_GENERATED}",
        (("predictions", "classification/spam.csv"),),
    ),
    Preset(
        "topics",
        "Five topics",
        f"Two models sort 400 support requests into five topics. {_GENERATED}",
        (("predictions", "classification/topics.csv"),),
    ),
    Preset(
        "next-word",
        "Next word",
        f"Two language models guess each word of 60 padded sentences. {_GENERATED}",
        (("predictions", "cross_entropy/next_word.csv"),),
    ),
)


def _form(key: str, title: str, note: str, *lines: str) -> Preset:
    table = "\n".join(lines) + "\n"
    return Preset(key, title, f"{note} {_MADE_UP}", (("predictions", "Model", table),))


FORMS = (
    _form(
        "binary",
        "Yes or no",
        "One row a prediction: the truth (1 or 0), and the probability that the model gave to 1.",
        *("true,prob_1", "1,0.9", "0,0.2", "1,0.6", "0,0.7"),
    ),
    _form(
        "classes",
        "Several classes",
        "One row a prediction: the true class, and a probability for each class.",
        *("true,cat,dog,bird", "cat,0.7,0.2,0.1", "dog,0.1,0.8,0.1", "bird,0.5,0.3,0.2"),
    ),
    _form(
        "soft",
        "Soft targets",
        "One row a prediction: each class's share of the truth, and its probability.",
        "target_cat,target_dog,target_bird,prob_cat,prob_dog,prob_bird",
        *("0.8,0.2,0,0.7,0.2,0.1", "0,1,0,0.1,0.8,0.1", "0.1,0.1,0.8,0.5,0.3,0.2"),
    ),
    _form(
        "sequence",
        "Sequences",
        "One row a token: its sequence, and the probability that it got. <pad> is not scored.",
        "sequence_id,target,p_true",
        *("1,the,0.4", "1,cat,0.1", "1,sat,0.25", "2,it,0.2", "2,rained,0.05", "2,<pad>,"),
    ),
)
