import json
from functools import partial

import pytest

from engine.request import Request
from engine.runner import evaluate
from engine.what_if import try_out
from inputs.source import Source
from tasks.entities.task import TASK
from tasks.entities.what_ifs import WHAT_IFS
from tasks.home.routing import route
from tests.commands import command_on, scoreglass, scoreglass_json
from tests.support import close, expected, shared

TEXTS = ["Ada King met Bob in Paris", "Oslo is cold"]
TOKENS = [text.split() for text in TEXTS]
GOLD = [["B-PER", "I-PER", "O", "B-PER", "O", "B-LOC"], ["B-LOC", "O", "O"]]
PREDICTED = [["B-PER", "O", "O", "O", "O", "B-LOC"], ["B-LOC", "O", "O"]]
GOLD_SPANS = [[(0, 8, "PER"), (13, 16, "PER"), (20, 25, "LOC")], [(0, 4, "LOC")]]
PREDICTED_SPANS = [[(0, 3, "PER"), (20, 25, "LOC")], [(0, 4, "LOC")]]
GOLD_MARKED = "[Ada King](PER) met [Bob](PER) in [Paris](LOC)\n[Oslo](LOC) is cold\n"


def conll(*columns, between=" "):
    sentences = (zip(*own, strict=True) for own in zip(*columns, strict=True))
    return "\n".join("".join(between.join(row) + "\n" for row in rows) for rows in sentences)


def records(**columns):
    rows = zip(*columns.values(), strict=True)
    return "".join(json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in rows)


def each_span(spans, write):
    return [[write(text, *span) for span in own] for text, own in zip(TEXTS, spans, strict=True)]


def spacy(text, start, end, label):
    return {"start": start, "end": end, "label": label}


def named(text, start, end, label):
    return {"text": text[start:end], "type": label}


def label_studio(spans):
    def region(text, start, end, label):
        value = {"start": start, "end": end, "text": text[start:end], "labels": [label]}
        return {"from_name": "label", "type": "labels", "value": value}

    relation = {"from_id": "a", "to_id": "b", "type": "relation"}
    return [[{"result": [*own, relation]}] for own in each_span(spans, region)]


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return partial(command_on, "entities")


def messages(result):
    return " ".join(finding["message"] for finding in result["findings"])


POS = [["NNP"] * 6, ["NNP", "VBZ", "JJ"]]
CHUNKS = [["B-NP", "I-NP", "B-VP", "B-NP", "B-PP", "B-NP"], ["B-NP", "B-VP", "O"]]
BILOU = [["B-PER", "L-PER", "O", "U-PER", "O", "U-LOC"], ["U-LOC", "O", "O"]]
IOB1 = [["I-PER", "I-PER", "O", "I-PER", "O", "I-LOC"], ["I-LOC", "O", "O"]]
NUMBERS = [["1"] * 6, ["2"] * 3]
FORMS = {
    "conlleval": {"out.txt": conll(TOKENS, GOLD, PREDICTED)},
    "conll-2003": {
        "out.txt": "-DOCSTART- -X- O O O\n\n" + conll(TOKENS, POS, CHUNKS, IOB1, PREDICTED)
    },
    "two files": {
        "a.conll": conll(TOKENS, PREDICTED).replace("\n", "\r\n"),
        "gold.conll": "# id 1\n" + conll(TOKENS, BILOU, between="\t"),
    },
    "tags alone": {"test.txt": conll(GOLD), "a.txt": conll(PREDICTED)},
    "header": {"a.tsv": "word\tpred\tgold\n" + conll(TOKENS, PREDICTED, GOLD, between="\t")},
    "token rows": {
        "a.csv": "sentence_id,word,tag,prediction\n"
        + conll(NUMBERS, TOKENS, GOLD, PREDICTED, between=",").replace("\n\n", "\n")
    },
    "token rows with spaces and a stray blank line": {
        "a.csv": "sentence_id, word, tag, prediction\n"
        + conll(NUMBERS, TOKENS, GOLD, PREDICTED, between=", ").replace("1, King", "\n1, King")
    },
    "tag lines": {
        "gold.txt": "\n".join(map(" ".join, GOLD)),
        "a.txt": "\n".join(map(" ".join, PREDICTED)),
    },
    "lists": {"a.jsonl": records(tokens=TOKENS, ner_tags=GOLD, predictions=PREDICTED)},
    "printed lists": {
        "a.csv": "true,pred\n"
        + "".join(f'"{g}","{p}"\n' for g, p in zip(GOLD, PREDICTED, strict=True))
    },
    "by id": {
        "gold.jsonl": records(id=[1, 2], tokens=TOKENS, ner_tags=GOLD),
        "a.jsonl": records(id=[2, 1], ner_tags=PREDICTED[::-1]),
    },
    "spacy": {
        "gold.jsonl": records(text=TEXTS, ents=each_span(GOLD_SPANS, spacy)),
        "a.jsonl": records(text=TEXTS, spans=each_span(PREDICTED_SPANS, spacy)),
    },
    "spacy training data": {
        "gold.json": json.dumps(
            [[t, {"entities": s}] for t, s in zip(TEXTS, GOLD_SPANS, strict=True)]
        ),
        "a.jsonl": records(text=TEXTS, label=PREDICTED_SPANS),
    },
    "label studio": {
        "export.json": records(
            id=[1, 2],
            data=[{"text": text} for text in TEXTS],
            annotations=label_studio(GOLD_SPANS),
            predictions=label_studio(PREDICTED_SPANS),
        )
    },
    "a language model's names against tags": {
        "gold.conll": conll(TOKENS, GOLD),
        "a.jsonl": records(
            response=[
                f"```json\n{json.dumps({'entities': own})}\n```"
                for own in each_span(PREDICTED_SPANS, named)
            ]
        ),
    },
    "names by type": {
        "gold.txt": GOLD_MARKED,
        "a.jsonl": records(output=[{"PER": ["Ada"], "LOC": ["paris"]}, {"LOC": ["Oslo"]}]),
    },
    "marked": {
        "gold.txt": GOLD_MARKED,
        "a.txt": "<PER>Ada</PER> King met Bob in [Paris](LOC)\n[Oslo](LOC) is cold\n",
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_scores(write, form):
    result = scoreglass_json(*write(FORMS[form]))
    (system,) = result["systems"]
    scores = [system["scores"][f"entity_{name}"] for name in ("precision", "recall", "f1")]
    assert scores == close([2 / 3, 2 / 4, 4 / 7])
    assert system["errors"] == {"wrong_type": 0, "wrong_boundary": 1, "missed": 1, "spurious": 0}
    assert not [finding for finding in result["findings"] if finding["severity"] == "warning"]


@pytest.mark.parametrize("form", FORMS)
def test_home_sends_every_form_here(form):
    files = [Source("", name, text.encode()) for name, text in FORMS[form].items()]
    assert [destination.tasks for destination in route(files)] == [("entities",)]


def test_conll2003():
    files = [shared(f"conll2003/{name}.conll") for name in ("elmo", "flair", "gold")]
    result = scoreglass_json("entities", *files[:2], "--gold", files[2])
    for system in result["systems"]:
        wanted = expected("conll2003")[system["name"]]["conlleval"]
        assert system["scores"]["entity_f1"] == close(wanted["micro avg"]["f1-score"])
        assert system["per_type"]["MISC"]["recall"] == close(wanted["MISC"]["recall"])
    assert result["rankings"]["entity_f1"]["winner"] == "flair"


def test_an_impossible_sequence_is_named_and_strict_drops_it(write):
    command = write({"a.txt": conll(TOKENS, GOLD, [GOLD[0], ["I-LOC", "O", "O"]])})
    lenient, strict = scoreglass_json(*command), scoreglass_json(*command, "--strict")
    assert "a.txt, line 8 (sentence 2): the tags 'I-LOC O' are impossible" in messages(lenient)
    assert [r["systems"][0]["scores"]["entity_recall"] for r in (lenient, strict)] == [1, 0.75]
    assert strict["systems"][0]["signature"].startswith("entities:strict-IOB2|")


def test_a_changed_token_is_named(write):
    other = conll(TOKENS, PREDICTED).replace("cold", "[UNK]")
    result = scoreglass_json(*write({"gold.txt": conll(TOKENS, GOLD), "a.txt": other}))
    assert "a.txt, line 10 (sentence 2) has '[UNK]' where the gold has 'cold'" in messages(result)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (conll(TOKENS, PREDICTED).replace("met O\n", ""), "line 3 (sentence 1) has 'Bob' where"),
        (conll(TOKENS, PREDICTED).replace("\n\n", "\n"), "They part at sentence 1"),
        (conll(TOKENS * 3, PREDICTED * 3).replace("is O", "is", 1), "line 9 has 1 column"),
        (records(pred=[PREDICTED[0], ["O"]]), "line 2 (sentence 2) has 1 tag"),
        (records(pred=[PREDICTED[0], ["O", "[PAD]", "O"]]), "'[PAD]' is not a tag"),
        (records(pred=[[0] * 6, [0] * 3]), "'0' is not a tag"),
        (records(pred=[[[5, 2, "PER"]], []]), "from 5 to 2"),
        (conll(TOKENS, PREDICTED, PREDICTED), "true entities of a.txt, line 1 (sentence 1) differ"),
    ],
)
def test_bad_input_is_named(write, other, message):
    done = scoreglass(*write({"gold.txt": conll(TOKENS, GOLD), "a.txt": other}))
    assert (done.status, message in done.err) == (2, True), done.err


def test_three_unnamed_columns_of_tags_are_asked_about(write):
    command = write({"a.txt": conll(TOKENS, GOLD, PREDICTED, PREDICTED)})
    assert "which column holds the true entities" in scoreglass(*command).err
    assert len(scoreglass_json(*command, "--column", "2=gold")["systems"]) == 2


def test_miscounted_offsets_are_named_and_can_give_way_to_the_words(write):
    spans = [[{"text": "Paris", "label": "LOC", "start": 18, "end": 23}], []]
    command = write({"gold.txt": GOLD_MARKED, "a.jsonl": records(entities=spans)})
    assert "does not have the entity's words" in messages(scoreglass_json(*command))
    assert scoreglass_json(*command, "--by-words")["systems"][0]["scores"]["entity_precision"] == 1


def test_an_invented_name_is_spurious_and_a_refusal_marks_nothing(write):
    replies = ['[{"text": "Rome", "type": "LOC"}]', "Sorry, I cannot help."]
    result = scoreglass_json(*write({"gold.txt": GOLD_MARKED, "a.jsonl": records(output=replies)}))
    assert result["systems"][0]["errors"]["spurious"] == 1
    assert {f["kind"] for f in result["findings"]} == {"absent_words", "unreadable_entities"}


def test_other_names_for_the_types_are_warned_of(write):
    files = {"gold.txt": GOLD_MARKED, "a.txt": GOLD_MARKED.replace("LOC", "GPE")}
    assert "marks 'GPE', which no true entity has" in messages(scoreglass_json(*write(files)))


def test_a_column_of_test_sets_splits_the_rows(write):
    table = records(lang=["en", "no"], gold=GOLD, pred=PREDICTED)
    result = scoreglass_json(*write({"a.jsonl": table}), "--column", "lang=test_set")
    assert result["systems"][0]["scores"]["entity_f1"] == close((0.4 + 1) / 2)


@pytest.mark.parametrize("what_if", WHAT_IFS, ids=lambda one: one.label)
def test_each_what_if_lowers_only_the_edited_system(what_if):
    before = evaluate(Request.from_preset(TASK, TASK.examples[0], "example"))
    old, new = (own.statistics() for own in (before, try_out(before, what_if, "Context")))
    assert new["Context"].score < old["Context"].score
    assert new["Lookup"].score == old["Lookup"].score


def test_the_report_and_saved_work(tmp_path):
    report, saved = tmp_path / "report.html", tmp_path / "work.scoreglass"
    first = scoreglass_json("entities", "--example", "news", "--report", report, "--save", saved)
    assert "What became of each entity" in report.read_text("utf-8")
    assert scoreglass_json("run", saved)["systems"] == first["systems"]


def test_rows_without_ids_are_said_to_be_matched_by_their_text(write):
    files = {
        "gold.jsonl": records(text=TEXTS, ents=each_span(GOLD_SPANS, spacy)),
        "a.jsonl": records(text=TEXTS[::-1], spans=each_span(GOLD_SPANS, spacy)[::-1]),
    }
    result = scoreglass_json(*write(files))
    assert result["systems"][0]["scores"]["entity_f1"] == 1
    assert "matched to those of gold.jsonl by text." in messages(result)
