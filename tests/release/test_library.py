"""The library of release 1.0.0: its names, their arguments, and what they return."""

import inspect

import pytest

import core
from tests.release.holding import assert_holds, load
from tests.release.library import arguments, attributes

NAMES, CALLS = load("names"), load("calls")
CLASSES = [name for name in NAMES if NAMES[name] is None]


def positional(described):
    return [name for name, (kind, *_) in described.items() if kind.startswith("POSITIONAL")]


def test_the_names_are_public():
    assert set(NAMES) <= set(core.__all__)
    assert all(inspect.isclass(getattr(core, name)) for name in CLASSES)


@pytest.mark.parametrize("name", [name for name in NAMES if name not in CLASSES])
def test_arguments_stay_and_new_ones_are_optional(name):
    old, new = NAMES[name], arguments(getattr(core, name))
    assert_holds(old, new)
    assert positional(new)[: len(positional(old))] == positional(old)
    added = [new[argument] for argument in new.keys() - old.keys()]
    assert all(default or kind.startswith("VAR") for kind, *default in added)


@pytest.mark.parametrize("call", CALLS)
def test_a_result_has_its_attributes(call):
    assert_holds(CALLS[call], attributes(call, CALLS[call]))


def test_bad_input_is_a_value_error():
    assert issubclass(core.InputError, ValueError)
    with pytest.raises(core.InputError):
        core.bleu(["one", "two"], ["one"])
