"""The slots that Translation and Summaries have in common."""

from engine.task import Slot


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
