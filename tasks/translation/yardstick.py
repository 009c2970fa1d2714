"""What BLEU and chrF are held against."""

from collections.abc import Sequence

from core.text.bleu import BLEU, bleu_systems
from core.text.chrf import chrf_variants
from engine.evaluation import Evaluation
from engine.yardstick import Yardstick
from tasks.shared.text.detail import Translations
from tasks.shared.text.yardstick import text_yardstick


def yardstick(evaluation: Evaluation[Translations]) -> Yardstick | None:
    """The other reference, or the source left untranslated."""
    detail = evaluation.detail
    variants = [result.settings for result in next(iter(detail.chrf.values()))]

    def score(texts: Sequence[str], references: Sequence[str | Sequence[str]]) -> dict[str, float]:
        chrfs = [own[0] for own in chrf_variants([texts], references, variants)]
        bleu = bleu_systems([texts], references, detail.settings)[0]
        return {BLEU.name: bleu.score} | {chrf.settings.metric.name: chrf.score for chrf in chrfs}

    return text_yardstick(detail, score, "The source, untranslated", str)
