"""Every format, the most particular first."""

from inputs.formats.arpa import ARPA
from inputs.formats.class_names import CLASS_NAMES
from inputs.formats.comet import COMET_FORMATS
from inputs.formats.confusion_matrix import CONFUSION_MATRIX
from inputs.formats.conll import CONLL
from inputs.formats.console import CONSOLE
from inputs.formats.count_tables import BIGRAM_TABLE, UNIGRAM_TABLE
from inputs.formats.events import EVENTS
from inputs.formats.fairseq import FAIRSEQ
from inputs.formats.fairseq_scores import FAIRSEQ_SCORES
from inputs.formats.format import Content, Format
from inputs.formats.harness_elsewhere import HARNESS_LABELS, HARNESS_TEXTS
from inputs.formats.inspect_logs import INSPECT_LOG
from inputs.formats.item_lines import ANSWER_LINES, SENTENCE_LINES
from inputs.formats.lm_eval import LM_EVAL_RESULTS, LM_EVAL_SAMPLES
from inputs.formats.logprob_json import LOGPROB_JSON, NUMBER_JSON
from inputs.formats.n_best import N_BEST
from inputs.formats.names_by_type import NAMES_BY_TYPE
from inputs.formats.number_lines import LOGPROB_LINES, NUMBER_LINES
from inputs.formats.pasted_lists import PASTED_LISTS
from inputs.formats.segments import JSON_STRINGS, KEYED_TEXTS, LINES, TABLE_IN_TEXT
from inputs.formats.sentences import SENTENCES
from inputs.formats.sgml import SGML
from inputs.formats.sideways import SIDEWAYS
from inputs.formats.spaced_columns import SPACED_COLUMNS
from inputs.formats.squad import ANSWERS_BY_ID, SQUAD
from inputs.formats.tables import TABLE_FORMATS
from inputs.formats.trackers import MLFLOW_METRIC, TENSORBOARD_CSV, TRAINER_STATE

FORMATS: tuple[Format, ...] = (
    # Texts
    *COMET_FORMATS,
    HARNESS_TEXTS,
    FAIRSEQ,
    SGML,
    N_BEST,
    KEYED_TEXTS,
    JSON_STRINGS,
    LINES,
    TABLE_IN_TEXT,
    # Classifiers
    HARNESS_LABELS,
    CONFUSION_MATRIX,
    PASTED_LISTS,
    SIDEWAYS,
    SPACED_COLUMNS,
    CLASS_NAMES,
    # Language models
    ARPA,
    FAIRSEQ_SCORES,
    LOGPROB_LINES,
    NUMBER_LINES,
    LOGPROB_JSON,
    NUMBER_JSON,
    SENTENCES,
    BIGRAM_TABLE,
    UNIGRAM_TABLE,
    # Training logs
    EVENTS,
    TRAINER_STATE,
    TENSORBOARD_CSV,
    MLFLOW_METRIC,
    CONSOLE,
    # Harnesses and taggers
    LM_EVAL_SAMPLES,
    LM_EVAL_RESULTS,
    INSPECT_LOG,
    SQUAD,
    ANSWERS_BY_ID,
    ANSWER_LINES,
    CONLL,
    NAMES_BY_TYPE,
    SENTENCE_LINES,
    *TABLE_FORMATS,
)


def find_format(content: Content, kind: str, name: str = "") -> Format:
    """The format of that `name`, or else the first that a schema reads and that fits the file."""
    readable = [form for form in FORMATS if form.kind in ("", kind)]
    named = next((form for form in readable if form.name == name), None)
    return named or next(form for form in readable if form.recognises(content))


def tool_format(content: Content, kind: str = "") -> Format | None:
    """The format of the tool that wrote a file, among those of one kind or among all."""
    tools = (form for form in FORMATS if form.slot and kind in ("", form.kind))
    return next((form for form in tools if form.recognises(content)), None)
