import pytest

from engine.request import Request
from engine.runner import evaluate
from engine.what_if import applicable, describe_move, try_out
from tasks.training_curves.task import TASK
from tasks.training_curves.what_ifs import WHAT_IFS


def evaluated(preset):
    return evaluate(Request.from_preset(TASK, preset, "example"))


@pytest.mark.parametrize("preset", [*TASK.examples, *TASK.forms], ids=lambda preset: preset.key)
def test_each_edit_moves_its_own_runs_score_and_no_other(preset):
    before = evaluated(preset)
    name, *others = before.outcome.names
    offered = applicable(before, WHAT_IFS, name)
    assert len(offered) >= 2
    for what_if in offered:
        after = try_out(before, what_if, name).detail.runs
        assert after[name].score != before.detail.runs[name].score
        assert [after[other].score for other in others] == [
            before.detail.runs[other].score for other in others
        ]


def test_the_edits_teach_what_they_say():
    before = evaluated(TASK.examples[0])
    early, hidden, lucky = (try_out(before, what_if, "overfit") for what_if in WHAT_IFS)
    assert "still improving" in early.verdict
    assert "Overfitting" not in hidden.verdict
    assert "gives way to a best training loss" in describe_move(before, hidden, "overfit")
    assert lucky.detail.runs["overfit"].best_step > 2000
