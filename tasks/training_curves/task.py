"""Training curves: from logs to each run's best checkpoint and story."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from core.curves.curve import counted_on
from core.curves.placeholders import placeholders
from core.curves.run import TrainingRun, read_run
from core.curves.seeds import Experiment, by_seed, experiments
from core.findings import InputError
from core.metric import Metric
from core.wording import quoted
from engine.legacy import Run, chosen_roles, chosen_sheet, header_choice, old_task
from engine.outcome import Outcome, System
from engine.task import Slot
from inputs.files import Reading
from inputs.logs.read import LoggedRun, gather_runs, read_log
from inputs.logs.series import ROLES, Log
from inputs.setting import Setting
from inputs.source import Source, system_names
from tasks.training_curves import wording
from tasks.training_curves.checks import comparison_findings, run_findings
from tasks.training_curves.presets import EXAMPLES, FORMS

_LOG = Slot(
    "log",
    "Training log",
    "A table of step or epoch and losses, trainer_state.json, a Lightning, Keras, TensorBoard or "
    "Weights & Biases file, or JSON Lines. Several files are drawn together.",
    another="Run",
    table=True,
)
_SETTINGS = (
    Setting(
        "seeds",
        "Draw as one mean with a band",
        str,
        "named",
        "Which runs are one experiment under different seeds.",
        {"named": "Runs named alike but for 'seed N'", "all": "All runs", "none": "No runs"},
    ),
    Setting(
        "count_on",
        "Count on where steps start again",
        bool,
        False,
        "Read repeated steps as a further stage of training, and not as a resume.",
        place="fix",
    ),
    Setting(
        "drop_placeholders",
        "Leave out losses of exactly 0",
        bool,
        False,
        "Read 0 and -1 as 'not measured', in a loss that otherwise stays well above 0.",
        place="fix",
    ),
    Setting(
        "smoothing",
        "Smoothing",
        float,
        help="TensorBoard's smoothing weight, for the chart only. By default it suits the length.",
        least=0,
        most=0.999,
        place="page",
        stage="display",
    ),
    *(
        Setting(key, label, bool, False, words, place="page", stage="display")
        for key, label, words in [
            ("log_loss", "Log loss axis", "Spreads out small losses."),
            ("log_steps", "Log step axis", "Spreads out the start of training."),
            ("perplexity", "As perplexity", "Draws e to the loss, for a cross-entropy in nats."),
        ]
    ),
)


@dataclass(frozen=True, eq=False)
class Curves:
    """The runs by name, and the same gathered into experiments."""

    runs: dict[str, TrainingRun]
    experiments: list[Experiment]


def _score(run: Run) -> Outcome[Curves]:
    sources = run.request.of(_LOG.role)
    if not sources:
        raise InputError("There is no log to read. Give a table of steps and losses.")
    logs = []
    for source, label in zip(sources, system_names(sources), strict=True):
        logs.append((source.name, label, _read(run, source)))
        run.progress(len(logs) / (len(sources) + 1))
    logged = gather_runs(logs)
    runs = {one.name: _training_run(one, run) for one in logged}
    found = experiments(runs, _groups(list(runs), run.settings["seeds"]))
    remark = wording.remark(runs)
    findings = (
        *(finding for _, _, log in logs for finding in log.findings),
        *(f for one in logged for f in run_findings(one.name, one.file, runs[one.name])),
        *comparison_findings(runs),
    )
    return Outcome(
        tuple(_system(one, runs[one.name], remark) for one in logged),
        _metrics(list(runs.values())),
        Curves(runs, found),
        findings,
        headline=wording.headline(found),
    )


def _read(run: Run, source: Source) -> Log:
    return read_log(
        source.name,
        source.data,
        roles=chosen_roles(run.settings, source.name),
        header=header_choice(run.settings),
        encoding=run.settings["encoding"],
        sheet=chosen_sheet(run.settings, source.name),
        on_columns=lambda read: run.readings.append(Reading(source.name, read.roles, read.preview)),
    )


def _training_run(logged: LoggedRun, run: Run) -> TrainingRun:
    curves = logged.curves
    if run.settings["count_on"]:
        curves = {side: counted_on(curve) for side, curve in curves.items()}
    if run.settings["drop_placeholders"]:
        curves = {side: curve.take(~placeholders(curve)) for side, curve in curves.items()}
    try:
        return read_run(curves, logged.unit)
    except InputError as error:
        raise InputError(
            f"{logged.file}, run {quoted(logged.name)}: {error} Check the training code, or "
            "choose another column."
        ) from None


def _groups(names: Sequence[str], seeds: str) -> dict[str, str]:
    if seeds == "named":
        return by_seed(names)
    return {name: "all runs" if seeds == "all" else name for name in names}


def _system(logged: LoggedRun, run: TrainingRun, remark: str) -> System:
    facts = {"best_loss": run.best_loss, "best_step": run.best_step}
    if logged.epochs and len(at := np.flatnonzero(logged.epochs.steps == run.best_step)):
        facts["best_epoch"] = float(logged.epochs.values[at[-1]])
    extra = {
        "best_step": run.best_step,
        "best_loss": run.best_loss,
        "judged_on": run.judged_on,
        "unit": run.unit,
        "points": {side: len(curve) for side, curve in run.curves.items()},
        "ending": asdict(run.story.ending),
        "spikes": [asdict(spike) for spike in run.story.spikes],
        "reading": run.reading,
    }
    return System(logged.name, run.signature, remark, facts=facts, extra=extra)


def _metrics(runs: Sequence[TrainingRun]) -> tuple[Metric, ...]:
    sides, units = {run.judged_on for run in runs}, {run.unit for run in runs}
    smallest = min((abs(run.best_loss) for run in runs if run.best_loss), default=1)
    return (
        Metric(
            "best_loss",
            f"Best {min(sides)} loss" if len(sides) == 1 else "Best loss",
            "The lowest loss in the log: on validation data if there is any. Lower is better.",
            higher_is_better=False,
            digits=4 if smallest >= 0.001 else 8,
        ),
        Metric(
            "best_step",
            f"Best {min(units)}" if len(units) == 1 else "Best step or epoch",
            "Where the loss was lowest: the checkpoint to keep.",
            higher_is_better=False,
            digits=0 if all(run.best_step.is_integer() for run in runs) else 2,
        ),
    )


TASK = old_task(
    name="curves",
    about="A loss curve shows how wrong a model is as it trains, on the data it learns from and on "
    "data held back for validation. It is blind to which answers are wrong, and losses from "
    "different data or tokenisers do not compare.",
    slots=(_LOG,),
    own_settings=_SETTINGS,
    examples=EXAMPLES,
    forms=FORMS,
    score=_score,
    place=lambda sources: [replace(source, role=_LOG.role) for source in sources],
    column_roles=ROLES,
    working=lambda outcome, name: wording.working(outcome.detail.runs[name]),
    ranks=False,
)
