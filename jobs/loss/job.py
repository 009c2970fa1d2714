"""The Cross-entropy job."""

from dataclasses import replace

from jobs.classification.inputs import FILE_SLOTS, READING_SETTINGS, place_files
from jobs.job import Job
from jobs.loss.conventions import conventions
from jobs.loss.presets import EXAMPLES, FORMS
from jobs.loss.scoring import score
from jobs.loss.settings import LOSS_SETTINGS, PROBABILITY_SETTINGS
from jobs.loss.working import working
from readers.predictions.roles import ROLES

# Padding is routine here, so its setting is always on show.
_PROBABILITY_SETTINGS = [
    replace(setting, place="settings") if setting.key == "padding" else setting
    for setting in PROBABILITY_SETTINGS
]

JOB = Job(
    name="loss",
    about="Cross-entropy is how surprised a model is by the right answers: near 0 when it gave "
    "them a high probability, and huge when it was sure of something else. It does not count "
    "mistakes, and one confident slip or wrong label can outweigh many good answers.",
    slots=(replace(FILE_SLOTS[0], table=True), *FILE_SLOTS[1:]),
    own_settings=(*_PROBABILITY_SETTINGS, *LOSS_SETTINGS, *READING_SETTINGS),
    examples=EXAMPLES,
    forms=FORMS,
    score=score,
    place=place_files,
    column_roles=ROLES,
    working=working,
    conventions=conventions,
    partner="classify",
)
