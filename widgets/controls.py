"""Controls that show a value held elsewhere, and report a change to it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import streamlit as st

from core.wording import shortened
from engine.evaluation import Evaluation
from engine.task import AnyTask
from inputs.setting import Setting
from widgets.escape import escape_markdown
from widgets.work import change_settings, work_on


def bound(key: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """Keyword arguments that make a widget show `value` and hand each change to `store`."""
    shown: dict[str, tuple[int, Any]] = st.session_state.setdefault("bound", {})
    version, last = shown.get(key, (0, value))
    # A value changed from elsewhere needs a new widget: one in a closed popover would miss the
    # change, and report its old value back.
    version += last != value
    shown[key], widget = (version, value), f"{key}.{version}"
    # Assigned on every run: a widget that returns to the page would otherwise report its default.
    st.session_state[widget] = value

    def changed() -> None:
        shown[key] = version, st.session_state[widget]
        store(st.session_state[widget])

    return {"key": widget, "on_change": changed}


def setting_control(
    evaluation: Evaluation[Any], key: str, labels: Mapping[str, str] | None = None
) -> None:
    """The control for a setting whose place is the page. Its value is in `evaluation.settings`."""
    setting, value = evaluation.task.settings[key], evaluation.settings_by_key[key]
    _control(evaluation.task, setting, value, labels or _as_labels(evaluation.outcome.choices, key))


def settings_control(task: AnyTask, choices: Mapping[str, Sequence[str]]) -> None:
    """The one control behind which a page's settings wait.

    A setting whose entry in `choices` is empty does not apply to this data, and is left out.
    """
    request = work_on(task).request
    values = request.values_by_key
    offered = [
        setting
        for key, setting in task.settings.items()
        if setting.place != "page"
        and (key in request.settings or (setting.place == "settings" and choices.get(key, True)))
    ]
    changed = [setting.key for setting in offered if setting.key in request.settings]
    label = f"Settings ({len(changed)})" if changed else "Settings"
    with st.popover(label, icon=":material/tune:", key=f"{task.name}.settings"):
        for setting in offered:
            _control(task, setting, values[setting.key], _as_labels(choices, setting.key))
        if changed:
            st.button("Back to the defaults", on_click=_reset, args=(task, changed))


def pick_system(evaluation: Evaluation[Any]) -> str:
    """One system, the best at first. The choice holds across the page's tabs."""
    names = [system.name for system in evaluation.ranked]
    return pick(
        "System" if evaluation.task.ranks else "Run", names, f"{evaluation.task.name}.system"
    )


def pick_two(evaluation: Evaluation[Any]) -> list[str]:
    """Two systems to set against each other, or the only one."""
    names = [s.name for s in evaluation.ranked if evaluation.metric.name in s.statistics]
    if len(names) < 3:
        return names
    with st.container(horizontal=True, width="content"):
        first = pick("System", names, f"{evaluation.task.name}.system")
        others = [name for name in names if name != first]
        return [first, pick("Against", others, f"{evaluation.task.name}.rival")]


def pick(label: str, options: Sequence[str], key: str) -> str:
    """One of some texts, the first until another is chosen. A lone option needs no control."""
    choices: dict[str, str] = st.session_state.setdefault("picks", {})
    chosen = choices[key] if choices.get(key) in options else options[0]
    if len(options) > 1:
        keep = bound(key, chosen, lambda value: choices.update({key: value}))
        st.selectbox(label, options, width=box_width(options), **keep)
    return chosen


def box_width(options: Iterable[str]) -> int:
    """Pixels enough for a select box to show its longest option, within what a phone has."""
    return min(max(180, 60 + 7 * max(map(len, options), default=0)), 360)


def _as_labels(choices: Mapping[str, Sequence[str]], key: str) -> dict[str, str]:
    return {choice: shortened(choice, 60) for choice in choices.get(key, ())}


def _control(task: AnyTask, setting: Setting, value: Any, labels: Mapping[Any, str]) -> None:
    def store(new: Any) -> None:
        change_settings(task, {setting.key: setting.default if new in ("", None) else new})

    labels = dict(labels or setting.choices)
    label, tip = escape_markdown(setting.label), escape_markdown(setting.help) or None
    keep = bound(f"{task.name}.setting.{setting.key}", value, store)
    for own in value if isinstance(value, list) else [value] if labels else []:
        labels.setdefault(own, "Automatic" if own is None else str(own))
    if setting.kind is bool and setting.default is not None:
        st.toggle(label, help=tip, **keep)
    elif setting.kind is list:
        free = not labels
        st.multiselect(
            label, list(labels), format_func=lambda choice: labels.get(choice, choice),
            help=tip, accept_new_options=free, placeholder="Choose" if labels else "Type", **keep,
        )  # fmt: skip
    elif labels or setting.kind is bool:
        labels = labels or {True: "On", False: "Off"}
        options = [choice for choice in labels if choice is not None]
        st.selectbox(
            label, options, index=None if setting.default is None else 0,
            format_func=labels.__getitem__, help=tip, placeholder="Automatic", **keep,
        )  # fmt: skip
    elif setting.kind is str:
        st.text_input(label, value=None, help=tip, **keep)
    else:
        least, most = (
            None if x is None else setting.kind(x) for x in (setting.least, setting.most)
        )
        whole = setting.kind is int
        st.number_input(
            label, least, most, value=None, step=1 if whole else 0.1,
            format="%d" if whole else "%g", help=tip, placeholder="Not set", **keep,
        )  # fmt: skip


def _reset(task: AnyTask, keys: Sequence[str]) -> None:
    defaults = {key: task.settings[key].default for key in keys}
    change_settings(task, defaults)
