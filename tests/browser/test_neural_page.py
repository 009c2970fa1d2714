"""Choosing a neural model on the Language models page, from a list of the operator's own."""

import json

import pytest

from engine import links
from engine.neural.catalogue import LIST_VARIABLE
from engine.request import Request
from tasks.language_models.task import TASK
from tests.browser.driving import Visitor, running_app
from tests.neural import tiny_model


@pytest.mark.slow
def test_a_listed_model_guesses_beside_the_bigram_model_and_no_other_is_run(
    browser, tmp_path, monkeypatch
):
    folder = tmp_path / "tiny"
    tiny_model(folder)
    (tmp_path / "list.toml").write_text(f"causal = {json.dumps([str(folder)])}")
    monkeypatch.setenv(LIST_VARIABLE, str(tmp_path / "list.toml"))
    with running_app() as server:
        visitor = Visitor(browser, server.address, patience=120)
        visitor.open("language-models").tab("Explore").click("Add a neural model")
        visitor.page.get_by_role("menuitem", name="tiny").click()
        assert len(visitor.settle().scores) >= 2
        assert visitor.tab("Explore").text.count("The model's top guesses there") == 2
        visitor.leave()

        visitor = Visitor(browser, server.address, patience=120)
        example = Request.from_preset(TASK, TASK.examples[0], "example")
        link = links.pack(example.with_settings({"model": [str(tmp_path)]}))
        assert "is not on offer here" in visitor.open(f"language-models?s={link}").text
        assert "1.81" in visitor.click("Go on without the neural model").text
        visitor.leave()
