"""The six pages, and the job behind each. A job is imported only when it is needed."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from jobs.job import Job


@dataclass(frozen=True)
class Page:
    """A page's place in the product. `path` is its address, and never changes."""

    module: str
    path: str
    title: str
    metrics: str
    invitation: str
    icon: str

    @property
    def script(self) -> str:
        """The page's script, from the project's root."""
        return f"pages/{self.path.replace('-', '_')}.py"

    @property
    def job(self) -> Job[Any]:
        """The page's job."""
        job: Job[Any] = import_module(self.module).JOB
        return job


PAGES = {
    "bleu": Page(
        "jobs.text.translation",
        "translation",
        "Translation",
        "BLEU and chrF",
        "How close are a machine's translations to a person's?",
        "translate",
    ),
    "rouge": Page(
        "jobs.text.summaries",
        "summaries",
        "Summaries",
        "ROUGE",
        "Does a machine's summary say what a person's summary says?",
        "summarize",
    ),
    "perplexity": Page(
        "jobs.perplexity.job",
        "language-models",
        "Language models",
        "perplexity",
        "How well does a model guess the next word?",
        "spellcheck",
    ),
    "classify": Page(
        "jobs.classification.job",
        "classification",
        "Classification",
        "precision, recall and F1",
        "How often does a model pick the right label, and which does it mix up?",
        "category",
    ),
    "loss": Page(
        "jobs.loss.job",
        "cross-entropy",
        "Cross-entropy",
        "log loss",
        "Is a model sure when it is right, and unsure when it is wrong?",
        "percent",
    ),
    "curves": Page(
        "jobs.curves.job",
        "training-curves",
        "Training curves",
        "loss over time",
        "Is a model still learning, and when should its training have stopped?",
        "trending_down",
    ),
}
"""By job name."""
