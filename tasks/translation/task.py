"""The Translation task: BLEU, chrF and chrF++ for several systems."""

from collections.abc import Mapping

from core.findings import Finding
from core.statistics import Statistics
from core.text.bleu import BLEU, Bleu, BleuSettings, bleu_systems
from core.text.chrf import ChrfSettings, chrf_variants
from engine.legacy import Run, old_task
from engine.outcome import Outcome, System
from engine.task import Preset
from inputs.setting import Setting
from inputs.texts.alignment import shift_findings
from inputs.texts.checks import text_findings
from inputs.texts.gathering import gather
from inputs.texts.placing import place
from inputs.texts.roles import COLUMN_ROLES
from inputs.texts.texts import Column
from tasks.shared.text.declarations import SHARED_SETTINGS, slots
from tasks.shared.text.detail import Translations
from tasks.shared.text.external import external_scores
from tasks.shared.text.items import items, metrics_of
from tasks.shared.text.wording import ngram_name, unit_of
from tasks.translation import checks
from tasks.translation.conventions import SENTENCE_BLEU, conventions, sentence_mean
from tasks.translation.working import working

_BLEU_SHARE_OF_TIME = 0.25


def score(run: Run) -> Outcome[Translations]:
    """Read, check and score translations."""
    findings: list[Finding] = []
    detail = _scored(run, findings)
    external = external_scores(detail.texts, run.settings["reverse"], findings)
    findings += _findings(detail, run)
    systems = tuple(_system(name, detail, external[name]) for name in detail.results)
    chrfs = [result.settings.metric for result in detail.chrf[systems[0].name]]
    lengths = detail.results[systems[0].name].counts[:, 1]
    return Outcome(
        systems,
        (BLEU, *chrfs, *metrics_of(external)),
        detail,
        tuple(findings),
        items(detail.texts, lengths, "segment", "segments", "Source"),
    )


def _scored(run: Run, findings: list[Finding]) -> Translations:
    chosen = run.settings
    given = gather(run, findings)
    texts = given.with_only_reference(chosen["only_reference"])
    settings = BleuSettings(
        checks.choose_tokenizer(texts, chosen["tokenize"], findings),
        chosen["lowercase"],
        chosen["max_order"],
        chosen["smooth_method"],
        chosen["smooth_value"],
        chosen["effective_order"],
    )
    references = texts.by_segment(keep_blanks=chosen["blank_reference"] == "zero-length")
    outputs = {column.name: column.cells for column in texts.outputs}
    first = _BLEU_SHARE_OF_TIME
    bleus = bleu_systems(outputs.values(), references, settings, lambda s: run.progress(first * s))
    variants = [ChrfSettings(word_order=order, lowercase=settings.lowercase) for order in (0, 2)]
    chrfs = chrf_variants(
        outputs.values(), references, variants, lambda s: run.progress(first + (1 - first) * s)
    )
    return Translations(
        texts,
        references,
        given,
        settings,
        dict(zip(outputs, bleus, strict=True)),
        dict(zip(outputs, zip(*chrfs, strict=True), strict=True)),
    )


def _findings(detail: Translations, run: Run) -> list[Finding]:
    def effect(column: Column, mended: list[str]) -> str:
        in_step = bleu_systems([mended], detail.references, detail.settings)[0].score
        now = detail.results[column.name].score
        return f"BLEU is {BLEU.show(now)} as they stand, and {BLEU.show(in_step)} in step."

    texts = detail.texts
    return [
        *shift_findings(texts, effect),
        *text_findings(texts, run),
        *checks.tokenized_findings(texts, detail.settings.tokenize),
        *checks.blank_findings(texts, run.settings["blank_reference"] == "zero-length"),
        *checks.short_output_findings(detail.results, detail.settings),
    ]


def _system(name: str, detail: Translations, external: Mapping[str, Statistics]) -> System:
    bleu, chrfs = detail.results[name], detail.chrf[name]
    counts = bleu.statistics()
    own = [counts, *(chrf.statistics() for chrf in chrfs), sentence_mean(counts)]
    signatures = {chrf.settings.metric.name: chrf.signature for chrf in chrfs}
    signatures[SENTENCE_BLEU.name] = bleu.signature.replace("eff:no", "eff:yes")
    return System(
        name,
        bleu.signature,
        _meaning(name, bleu),
        {statistics.metric.name: statistics for statistics in own} | dict(external),
        signatures=signatures | dict.fromkeys(external, "computed elsewhere"),
        extra={
            "precisions": bleu.precisions,
            "brevity_penalty": bleu.brevity_penalty,
            "output_length": bleu.output_length,
            "reference_length": bleu.reference_length,
        },
    )


def _meaning(name: str, bleu: Bleu) -> str:
    unit, longest = unit_of(bleu.settings.tokenize), bleu.settings.max_order
    opening = f"{name} scores {BLEU.show(bleu.score)} BLEU out of 100"
    if not bleu.totals[0]:
        return f"{opening}, because it wrote nothing."
    shares = [
        f"{matches / total:.0%} of its {ngram_name(order, unit)}"
        for order, (matches, total) in enumerate(zip(bleu.matches, bleu.totals, strict=True), 1)
        if total
    ]
    found = " and ".join(dict.fromkeys([shares[0], shares[-1]])) + " are in the reference"
    if checks.longest_order(bleu):
        return f"{opening} although {found}: it is too short for {ngram_name(longest, unit)}."
    if bleu.brevity_penalty < 0.995:
        found += f", and it loses {1 - bleu.brevity_penalty:.0%} for being too short"
    return f"{opening}: {found}."


_SETTINGS = (
    Setting(
        "tokenize",
        "Tokeniser",
        str,
        "auto",
        "How text is cut into words. Automatic is 13a, or what the references' script needs.",
        {
            "auto": "Automatic",
            "13a": "13a (the standard)",
            "intl": "intl (Unicode punctuation)",
            "zh": "zh (Chinese)",
            "char": "char (every character)",
            "none": "none (spaces only)",
        },
    ),
    Setting("lowercase", "Ignore case", bool, False, "Lower-case all text, for BLEU and chrF."),
    Setting("max_order", "Longest run of words", int, 4, "BLEU's maximum order.", least=1, most=20),
    Setting(
        "smooth_method",
        "Smoothing",
        str,
        "exp",
        "What BLEU does with a length of run that never matches, which would make the score 0.",
        {"exp": "exp (the standard)", "floor": "floor", "add-k": "add-k", "none": "none"},
    ),
    Setting(
        "smooth_value",
        "Smoothing amount",
        float,
        help="For floor (0.1 if not set) and add-k (1 if not set).",
        least=0,
        most=1000,
    ),
    Setting(
        "effective_order",
        "Effective order",
        bool,
        False,
        "Leave out runs longer than every output, instead of scoring 0, as sentence BLEU does.",
    ),
    Setting(
        "blank_reference",
        "A blank beside another reference",
        str,
        "missing",
        "Whether it is no reference or, as for sacreBLEU's command, one of length zero.",
        {"missing": "Is missing", "zero-length": "Has length zero"},
        place="fix",
    ),
)

_EXAMPLES = (
    Preset(
        "german-english",
        "Three systems, German to English",
        "40 model-written sentences, translated fluently, word for word, and too tersely.",
        (("output", "translation/german-english.tsv"),),
    ),
    Preset(
        "clipping",
        "Repeating a word earns nothing",
        "One model-written sentence. 'the' is credited only as often as one reference has it.",
        (
            ("output", "Repeater", "the dog chased the the the ball"),
            ("reference", "Reference 1", "the dog chased the red ball"),
            ("reference", "Reference 2", "a dog ran after the ball"),
        ),
    ),
    Preset(
        "three-words",
        "A perfect match that scores 0",
        "Three words hold no run of four, and standard BLEU needs one.",
        (("output", "Perfect", "Mind the gap"), ("reference", "Reference", "Mind the gap")),
    ),
)

_FORM = Preset(
    "sentences",
    "Sentences",
    "One sentence a line, in the same order in every box.",
    (
        ("output", "System 1", "The train leaves from platform two at noon."),
        ("reference", "Reference 1", "The train departs from platform two at noon."),
    ),
)

TASK = old_task(
    "bleu",
    "BLEU and chrF measure how much of a translation's wording is also in a person's translation, "
    "from 0 to 100. They are blind to meaning: a good paraphrase scores low, and a dropped 'not' "
    "costs almost nothing.",
    slots("segment", "source text"),
    (*_SETTINGS, *SHARED_SETTINGS),
    _EXAMPLES,
    (_FORM,),
    score,
    place,
    COLUMN_ROLES,
    working,
    conventions,
)
