"""The Cross-entropy task."""

from dataclasses import replace

from engine.legacy import old_task
from inputs.predictions.roles import ROLES
from tasks.cross_entropy.conventions import conventions
from tasks.cross_entropy.presets import EXAMPLES, FORMS
from tasks.cross_entropy.scoring import score
from tasks.cross_entropy.working import working
from tasks.shared.classifiers.inputs import FILE_SLOTS, READING_SETTINGS, place_files
from tasks.shared.classifiers.settings import LOSS_SETTINGS, PROBABILITY_SETTINGS

# Padding is routine here, so its setting is always on show.
_PROBABILITY_SETTINGS = [
    replace(setting, place="settings") if setting.key == "padding" else setting
    for setting in PROBABILITY_SETTINGS
]

TASK = old_task(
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
