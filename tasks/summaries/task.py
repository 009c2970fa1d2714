"""The Summaries task: ROUGE-N, ROUGE-L and ROUGE-Lsum for several systems."""

from collections.abc import Mapping

from core.findings import Finding, Fix, InputError
from core.statistics import Statistics
from core.text.rouge import Rouge, RougeSettings, rouge_metric, rouge_systems
from engine.legacy import Run, old_task
from engine.outcome import Outcome, System
from engine.task import Preset
from inputs.setting import Setting
from inputs.text_checks.sentences import split_sentences
from inputs.texts.alignment import shift_findings
from inputs.texts.checks import blank_references, text_findings
from inputs.texts.gathering import gather
from inputs.texts.placing import place
from inputs.texts.roles import COLUMN_ROLES
from inputs.texts.texts import Column, Texts
from tasks.shared.text.declarations import SHARED_SETTINGS, slots
from tasks.shared.text.detail import Summaries
from tasks.shared.text.external import external_scores
from tasks.shared.text.items import items, metrics_of
from tasks.summaries import checks
from tasks.summaries.conventions import conventions
from tasks.summaries.lead import LEAD, lead_column
from tasks.summaries.working import working

_MAIN = rouge_metric("rouge1_f1")


def score(run: Run) -> Outcome[Summaries]:
    """Read, check and score summaries."""
    findings: list[Finding] = []
    detail = _scored(run, findings)
    external = external_scores(detail.texts, run.settings["reverse"], findings)
    findings += _findings(detail, run)
    systems = tuple(
        _system(name, result, run.settings["split_sentences"], external[name])
        for name, result in detail.results.items()
    )
    shown = [rouge_metric(f"{name}_f1") for name in detail.settings.types]
    lengths = detail.results[systems[0].name].counts["rouge1"][:, 2]
    return Outcome(
        systems,
        (*shown, *metrics_of(external)),
        detail,
        tuple(findings),
        items(detail.texts, lengths, "summary", "summaries", "Article"),
    )


def _scored(run: Run, findings: list[Finding]) -> Summaries:
    chosen = run.settings
    given = gather(run, findings)
    if not chosen["keep_marks"]:
        given = checks.with_marks_read(given, findings)
    if chosen["lead"]:
        given = _with_lead(given)
    texts = given.with_only_reference(chosen["only_reference"])
    if chosen["split_sentences"]:
        texts = texts.changed(texts.scored, split_sentences)
    orders = sorted({1, 2, chosen["order"]})
    types = (*(f"rouge{order}" for order in orders), "rougeL", "rougeLsum")
    settings = RougeSettings(types, chosen["stem"], chosen["tokenize"])
    references = texts.by_segment()
    outputs = {column.name: column.cells for column in texts.outputs}
    results = rouge_systems(outputs.values(), references, settings, run.progress)
    return Summaries(texts, references, given, settings, dict(zip(outputs, results, strict=True)))


def _with_lead(texts: Texts) -> Texts:
    column = lead_column(texts)
    if column is None:
        raise InputError(
            "The first-three-sentences baseline needs the articles. Add them.",
            [Fix("Do without the baseline", {"lead": False})],
        )
    taken = any(output.name == LEAD for output in texts.outputs)
    return texts if taken else Texts((*texts.columns, column))


def _findings(detail: Summaries, run: Run) -> list[Finding]:
    def effect(column: Column, mended: list[str]) -> str:
        in_step = rouge_systems([mended], detail.references, detail.settings)[0].score
        now = detail.results[column.name].score
        return (
            f"{_MAIN.label} is {_MAIN.show(now)} as they stand, and {_MAIN.show(in_step)} in step."
        )

    texts = detail.texts
    return [
        *shift_findings(texts, effect),
        *text_findings(texts, run),
        *(checks.dropped_letter_findings(texts) if detail.settings.tokenize == "ascii" else ()),
        *checks.tokenized_findings(texts),
        *blank_references(texts, "A blank was read as missing."),
        *(() if run.settings["split_sentences"] else checks.unsplit_findings(texts)),
    ]


def _system(name: str, result: Rouge, split: bool, external: Mapping[str, Statistics]) -> System:
    recall, precision = result.scores["rouge1_recall"], result.scores["rouge1_precision"]
    meaning = (
        f"{name} recovers {recall:.0%} of the reference's words (recall), and {precision:.0%} of "
        f"its own words are in the reference (precision): {_MAIN.label} {_MAIN.show(result.score)}."
    )
    return System(
        name,
        f"split:{'yes' if split else 'no'}|{result.signature}",
        meaning,
        {score: result.statistics(score) for score in result.scores} | dict(external),
        signatures=dict.fromkeys(external, "computed elsewhere"),
    )


_SETTINGS = (
    Setting(
        "stem",
        "Stem words",
        bool,
        False,
        "Let 'plants' match 'plant', with the Porter stemmer. For English; most papers do.",
    ),
    Setting(
        "split_sentences",
        "Split into sentences",
        bool,
        False,
        "Find sentence ends that are not marked. It changes only ROUGE-Lsum.",
    ),
    Setting(
        "order",
        "ROUGE-N for n =",
        int,
        2,
        "Also count runs of this many words, beside ROUGE-1 and ROUGE-2.",
        least=1,
        most=100,
    ),
    Setting(
        "tokenize",
        "Tokeniser",
        str,
        "unicode",
        "The two agree on plain English text. rouge-score's drops all but a-z and 0-9.",
        {"unicode": "Every script", "ascii": "As rouge-score (a-z and 0-9)"},
    ),
    Setting(
        "lead",
        "Add the first three sentences as a system",
        bool,
        False,
        "Score each article's first three sentences too, as a baseline.",
        place="fix",
    ),
    Setting(
        "keep_marks",
        "Score sentence marks as text",
        bool,
        False,
        "Do not read <n>, <q>, <t> </t> and their like as sentence ends.",
        place="fix",
    ),
)

_EXAMPLES = (
    Preset(
        "news",
        "Three summarisers on the news",
        "20 model-written news items, summarised in new words, by copying, and as a headline.",
        (("output", "summaries/news.jsonl"),),
    ),
    Preset(
        "both-directions",
        "Recall against precision",
        "One model-written item. The short summary is all right but misses much; the long one "
        "misses nothing but pads.",
        (
            ("output", "Short", "The bridge is closed."),
            (
                "output",
                "Long",
                "Officials said today that the old bridge is closed for urgent repairs until "
                "next Monday at the earliest.",
            ),
            ("reference", "Reference", "The bridge is closed for repairs until Monday."),
        ),
    ),
)

_FORM = Preset(
    "summaries",
    "Summaries",
    "One whole summary a line, in the same order in every box.",
    (
        ("output", "System 1", "A storm closed the harbour on Monday."),
        ("reference", "Reference 1", "The harbour was closed on Monday by a heavy storm."),
    ),
)

TASK = old_task(
    "rouge",
    "ROUGE measures how much of a person's summary a machine's summary recovers, and how much of "
    "the machine's is in the person's. It only counts shared words, so it is blind to paraphrase "
    "and to whether the summary is true.",
    slots("summary", "article"),
    (*_SETTINGS, *SHARED_SETTINGS),
    _EXAMPLES,
    (_FORM,),
    score,
    place,
    COLUMN_ROLES,
    working,
    conventions,
)
