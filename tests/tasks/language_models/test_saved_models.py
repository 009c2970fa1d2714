"""Tables and log-probabilities as people's tools save them, against plain arithmetic."""

import json
import math

import pytest

from tests.commands import scoreglass_json
from tests.tasks.text.scoring import lines, scored

LOGS = [[-1.5, -0.25, -3.0], [-2.0, -0.5]]
PERPLEXITY = math.exp(7.25 / 5)


def perplexities(*files, **settings):
    systems = scored("perplexity", *files, **settings).outcome.systems
    return [system.scores["perplexity"] for system in systems]


def column(heading, divisor):
    return lines([f"token,{heading}", *(f"a,{log / divisor}" for line in LOGS for log in line)])


@pytest.mark.parametrize(
    "text",
    [
        column("log2_prob", math.log(2)),
        column("log10prob", math.log(10)),
        column("surprisal_bits", -math.log(2)),
        "text,logprob,n_tokens\nThe cat sat,-4.75,3\nA dog,-2.5,2\n",
        f"loss,num_tokens\n{4.75 / 3},3\n1.25,2\n",
        'total_logprob,logprobs\n-4.75,"[-1.5,-0.25,-3.0]"\n-2.5,"[-2.0,-0.5]"\n',
        "0\n-1.5\n-0.25\n-3.0\n-2.0\n-0.5\n",
        ",0,1,2\n0,-1.5,-0.25,-3.0\n1,-2.0,-0.5,\n",
        "0,-1.5\n0,-0.25\n0,-3.0\n1,-2.0\n1,-0.5\n",
        lines(f"tensor({line})" for line in LOGS),
        lines(json.dumps({"tokens": [{"token": "a", "logprob": x} for x in xs]}) for xs in LOGS),
    ],
)
def test_one_model(text):
    assert perplexities(("logprobs", "model.csv", text)) == pytest.approx([PERPLEXITY])


@pytest.mark.parametrize(
    "records",
    [
        [{"model": f"m{k}", "logprobs": [x / k for x in xs]} for k in (1, 2) for xs in LOGS],
        [{f"m{k}": {"logprobs": [x / k for x in xs]} for k in (1, 2)} for xs in LOGS],
        [{"model": f"m{k}", "logprob": x / k} for k in (1, 2) for xs in LOGS for x in xs],
    ],
)
def test_two_models_in_one_file_are_not_pooled(records):
    found = perplexities(("logprobs", "models.jsonl", lines(map(json.dumps, records))))
    assert found == pytest.approx([PERPLEXITY, PERPLEXITY**0.5])


@pytest.mark.parametrize(
    "table",
    [
        ",we,like,count\nwe,0,6,20\nlike,3,-,10\n",
        ",C(w),we,like\nwe,20,0,6\nlike,10,3,0\n",
        ",we,like\ncount,20,10\nwe,0,6\nlike,3,0\n",
        "previous,word,count,unigram_count\nwe,like,6,20\nlike,we,3,10\n",
        "next,current,count,previous_count\nlike,we,6,20\nwe,like,3,10\n",
        "we like:\t6\nlike we:\t3\nwe:\t20\nlike:\t10\n",
    ],
)
def test_unigram_counts_inside_the_table(table):
    found = perplexities(("text", "t", "we like we"), ("counts", "c.csv", table), corpus_size=100)
    assert found == pytest.approx([(20 / 100 * 6 / 20 * 3 / 10) ** (-1 / 3)])


def test_training_text_as_lists_of_tokens():
    training = lines(json.dumps({"tokens": words}) for words in (["a", "b"], ["a", "c"]))
    found = perplexities(("text", "t", "a b"), ("train", "train.jsonl", training))
    assert found == pytest.approx([2 ** (1 / 3)])


@pytest.mark.parametrize(("flags", "first"), [([], 30 / 40), (["--corpus-size", 100], 30 / 100)])
def test_a_table_of_probabilities_takes_unigram_counts(flags, first, tmp_path):
    files = {"t.txt": "we like\n", "p.csv": ",we,like\nwe,0,0.25\nlike,0.5,0\n"}
    for name, text in {**files, "u.csv": "word,count\nwe,30\nlike,10\n"}.items():
        (tmp_path / name).write_text(text)
    tables = ["--counts", tmp_path / "p.csv", "--unigrams", tmp_path / "u.csv"]
    found = scoreglass_json("perplexity", tmp_path / "t.txt", *tables, *flags)
    assert found["systems"][0]["scores"]["perplexity"] == pytest.approx((first * 0.25) ** -0.5)
    assert ("assumed_totals" in [finding["kind"] for finding in found["findings"]]) == (not flags)
