import random
import warnings

import numpy as np
import pytest
from seqeval import scheme as seqeval_schemes
from seqeval.metrics import classification_report

from core import InputError, compare, entity_scores
from core.entities.schemes import SCHEMES, detect_scheme, find_impossible
from core.entities.tags import parse_tags
from tests.support import close, expected, shared

LETTERS = {"IOB1": "BI", "IOB2": "BI", "IOE2": "IE", "BIOES": "BIES", "BILOU": "BILU"}


def random_tags(letters, seed, types=("PER", "LOC", "WORK-OF-ART")):
    rng = random.Random(seed)
    tags = ["O"] * 3 + [f"{letter}-{name}" for letter in letters for name in types]
    true = [rng.choices(tags, k=rng.randrange(9)) for _ in range(300)]
    return true, [[rng.choice(tags) if rng.random() < 0.3 else t for t in row] for row in true]


def seqeval(true, predicted, **settings):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return classification_report(true, predicted, output_dict=True, **settings)


def assert_equal(result, report):
    for average, prefix in (("micro avg", "entity_"), ("macro avg", "entity_macro_")):
        ours = [result.scores[prefix + name] for name in ("precision", "recall", "f1")]
        assert ours == close([report[average][n] for n in ("precision", "recall", "f1-score")])
    assert set(result.types) == {name for name in report if not name.endswith(" avg")}
    for name, own in result.per_type.items():
        theirs = [report[name][key] for key in ("precision", "recall", "f1-score", "support")]
        assert [own.precision, own.recall, own.f1, own.support] == close(theirs)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("letters", ["BI", "IE", "BIES"])
def test_the_default_equals_seqevals_on_random_tags(letters, seed):
    true, predicted = random_tags(letters, seed)
    assert_equal(entity_scores(true, predicted), seqeval(true, predicted))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("scheme", LETTERS)
def test_strict_equals_seqevals_on_random_tags(scheme, seed):
    true, predicted = random_tags(LETTERS[scheme], seed)
    theirs = getattr(seqeval_schemes, scheme.replace("BIOES", "IOBES"))
    result = entity_scores(true, predicted, strict=True, scheme=scheme)
    assert_equal(result, seqeval(true, predicted, mode="strict", scheme=theirs))


def test_bilou_is_read_as_bioes_where_seqevals_default_loses_entities():
    tags = [["B-X", "L-X", "B-X", "L-X", "U-X", "U-X"]]
    assert entity_scores(tags, tags).pooled.support == 4


@pytest.mark.parametrize("system", ["elmo", "flair"])
def test_conll2003(system):
    def tags(name):
        text = shared(f"conll2003/{name}.conll").read_text("utf-8").strip()
        return [[line.split()[-1] for line in part.splitlines()] for part in text.split("\n\n")]

    wanted = expected("conll2003")[system]
    assert_equal(entity_scores(tags("gold"), tags(system)), wanted["conlleval"])
    assert entity_scores(tags("gold"), tags(system), strict=True).score == close(
        wanted["strict_iob2_f1"]
    )


@pytest.mark.parametrize(
    "tags", ["B_X I_X O B_Y", "X-B X-I O Y-B", "X X O Y", "B-X E-X O S-Y", "I-X I-X O I-Y"]
)
def test_other_spellings_mark_the_same_entities(tags):
    assert entity_scores([["B-X", "I-X", "O", "B-Y"]], [tags.split()]).score == 1


def test_each_kind_of_error_and_its_cell():
    true = [[(0, 1, "A"), (2, 4, "A"), (5, 7, "B")], [(0, 1, "B")], []]
    predicted = [[(0, 1, "A"), (2, 4, "B"), (6, 8, "B")], [], [(0, 1, "A")]]
    result = entity_scores(true, predicted)
    assert result.errors == {"wrong type": 1, "wrong boundary": 1, "missed": 1, "spurious": 1}
    matrix = [[1, 1, 0, 0], [0, 0, 1, 1], [0, 1, 0, 0], [1, 0, 0, 0]]
    assert result.outcomes.matrix.tolist() == matrix
    assert result.outcomes.sentences_in(1, 3).tolist() == [1]


def test_an_entity_split_in_two_pairs_with_the_part_of_its_own_type():
    result = entity_scores([[(0, 5, "A")]], [[(0, 4, "B"), (4, 5, "A")]])
    assert result.outcomes.predicted_kinds.tolist() == [4, 2]


def test_rows_and_columns_of_the_matrix_add_up_to_the_true_and_the_predicted():
    result = entity_scores(*random_tags("BI", 5))
    matrix, scores = result.outcomes.matrix, result.per_type.values()
    assert matrix.sum(axis=1)[:-2].tolist() == [own.support for own in scores]
    assert matrix.sum(axis=0)[:-2].tolist() == [own.predicted for own in scores]
    assert np.diag(matrix)[:-2].tolist() == [own.right for own in scores]


def test_nested_spans_count_apart_and_a_repeat_once():
    result = entity_scores([[(0, 9, "ORG"), (0, 4, "LOC")]], [[(0, 4, "LOC"), (0, 4, "LOC")]])
    assert (result.pooled.precision, result.pooled.recall) == (1, 0.5)


def test_unknown_types_on_one_span_do_not_match_each_other():
    assert entity_scores([[(0, 1, "A")]], [[(0, 1, "B"), (0, 1, "C")]]).score == 0


@pytest.mark.parametrize("metric", ["entity_f1", "entity_macro_f1"])
def test_sentences_are_resampled_and_a_part_scores_as_it_would_alone(metric):
    true, predicted = random_tags("BI", 1)
    other = [[tag.replace("LOC", "GPE") for tag in row] for row in predicted]
    results = {"old": entity_scores(true, other), "new": entity_scores(true, predicted)}
    found = compare(results, metric)
    assert (found.items, found.winner) == (300, "new")
    part = results["new"].statistics(metric).take(np.arange(40))
    assert part.score == close(entity_scores(true[:40], predicted[:40]).scores[metric])


def test_no_entities_at_all_score_zero():
    assert entity_scores([["O"], []], [["O"], []]).score == 0


@pytest.mark.parametrize(
    ("tags", "scheme"),
    [("B-X I-X", "IOB2"), ("I-X B-X O I-X", "IOB1"), ("S-X", "BIOES"), ("U-X", "BILOU")],
)
def test_the_scheme_is_found(tags, scheme):
    assert detect_scheme(parse_tags([tags.split()])) == scheme


def test_strict_does_not_excuse_a_tagger_that_never_writes_b():
    assert entity_scores([["B-X", "O"]], [["I-X", "O"]], strict=True).score == 0
    assert entity_scores([["I-X", "O"]], [["B-X", "O"]], strict=True).score == 1


def test_impossible_sequences_are_located():
    tags = parse_tags([["B-X", "I-X"], ["O", "I-X", "B-Y", "I-X"]])
    assert np.transpose(find_impossible(tags, SCHEMES["IOB2"])).tolist() == [[1, 1], [1, 3]]


@pytest.mark.parametrize(
    ("true", "predicted", "settings", "message"),
    [
        ([["O"]], [["O"], ["O"]], {}, "1 true sentence but 2"),
        ([["O"], ["O"]], [["O"], ["O", "O"]], {}, "Sentence 2 has 1 true tag but 2"),
        ([["O", "B-X"]], [["B-X", "[PAD]"]], {}, r"Sentence 1 of the predicted tags, token 2"),
        ([[0, 1]], [[0, 1]], {}, "'0' is not a tag"),
        ([["O", None]], [["O", "O"]], {}, "An empty value"),
        (["O", "B-X"], ["O", "O"], {}, "list of sentences"),
        ([], [], {}, "no sentences"),
        ([[(3, 1, "X")]], [[]], {}, "start before the end"),
        ([["S-X"]], [["O"]], {"strict": True, "scheme": "IOB2"}, "Choose the scheme BIOES"),
        ([["O"]], [["O"]], {"strict": True, "scheme": "x"}, "no scheme"),
    ],
)
def test_bad_input_is_named(true, predicted, settings, message):
    with pytest.raises(InputError, match=message):
        entity_scores(true, predicted, **settings)
