"""The slots and settings that Translation and Summaries have in common."""

from engine.task import Slot
from inputs.setting import Setting


def slots(noun: str, source: str) -> tuple[Slot, ...]:
    """The inputs, for outputs called `noun` that were made from a `source`."""
    return (
        Slot(
            "output",
            "System outputs",
            f"What the machine wrote: one {noun} a line, one file a system. A table (CSV, Excel, "
            "JSON) or a fairseq log works too, and may hold the references as well.",
            another="System",
        ),
        Slot(
            "reference",
            "References",
            f"What a person wrote: one {noun} a line, in the same order. Several files give each "
            "line several references.",
            "--ref",
            another="Reference",
        ),
        Slot(
            "source",
            f"{source.capitalize()}s",
            f"Each {source}, one a line. It is shown beside the outputs, and is not scored.",
            "--source",
            many=False,
            folded=True,
        ),
        Slot(
            "groups",
            "Documents and domains",
            "A table with one row a segment: its document, so that tests move whole documents, "
            "and any columns to slice by.",
            "--documents",
            folded=True,
        ),
        Slot(
            "scores",
            "Scores computed elsewhere",
            "One number a segment, such as COMET or a rating. Name the file or column after its "
            "system: GPT-4.comet.txt, or comet.csv with a column a system.",
            "--scores",
            folded=True,
        ),
    )


def _repair(key: str, label: str, explanation: str) -> Setting:
    return Setting(key, label, bool, False, explanation, place="fix")


SHARED_SETTINGS = (
    Setting(
        "only_reference",
        "Use only reference number",
        int,
        help="Score against one set of references, counted from 1, instead of all.",
        least=1,
        place="fix",
    ),
    _repair(
        "realign",
        "Put lines back in step",
        "Add an empty line where one is missing, and leave out lines that fit no reference.",
    ),
    _repair(
        "plain_lines",
        "Score whole lines",
        "Never take a text file for a table, its first line for a heading, or a cell for JSON "
        "objects.",
    ),
    _repair(
        "unwrap",
        "Score the text alone",
        "Remove what a program left round the text: reasoning, tags, quotes, ids, a repeated "
        "prompt, a wrong encoding.",
    ),
    _repair(
        "unpack_lists",
        "Take texts out of lists",
        "Read a line such as ['the cat sat'] as the text inside it.",
    ),
    _repair(
        "first_candidate", "Score the first candidate", "Of a list of outputs, take the first."
    ),
    _repair(
        "reference_sentences",
        "Read lists of references as sentences",
        "Take a list in a reference's cell as its sentences, not as several references.",
    ),
    _repair("join_subwords", "Join subword pieces", "Join pieces marked with @@, ▁, ## or Ġ."),
    _repair("drop_special_tokens", "Remove special tokens", "Remove <pad>, </s> and their like."),
    _repair(
        "detokenize",
        "Undo tokenisation",
        "Close up punctuation and English contractions in the texts that are tokenised.",
    ),
    _repair("normalize", "Write accents one way", "Put all text in Unicode normal form NFC."),
    _repair(
        "skip_empty",
        "Skip empty outputs",
        "Leave out, for all systems, the segments where any system's output is empty.",
    ),
    Setting("leave_out", "Systems left out", list, [], "Systems not to score.", place="fix"),
    Setting(
        "reverse",
        "Scores that run the other way",
        list,
        [],
        "Scores computed elsewhere whose better direction was guessed wrongly.",
        place="fix",
    ),
)
