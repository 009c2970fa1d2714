"""Choosing a neural model, and the offer to download one."""

from contextlib import suppress

import streamlit as st

from core.extras import NEURAL
from core.findings import Fix, InputError
from engine.neural import hub
from engine.neural.catalogue import listed_models, named_models
from engine.request import Request
from inputs.setting import ModelKind, Setting
from widgets.escape import escape_markdown
from widgets.messages import fix_buttons, show_error


def model_choices(setting: Setting, kind: ModelKind) -> dict[str, str]:
    """The models for a control to offer. Where there are none, this says why."""
    try:
        NEURAL.require(setting.label)
        names = listed_models(kind)
    except InputError as error:
        st.caption(escape_markdown(str(error)))
        return {}
    return {name: name for name in names}


def show_problem(request: Request, error: InputError) -> None:
    """Why there is no score. A model that is yet to be downloaded is an offer, and no fault."""
    task, missing = request.task, []
    with suppress(InputError):  # A model that cannot be used at all is what the error is about.
        named = dict.fromkeys(named_models(request))
        missing = [(name, kind) for name, kind in named if hub.find_folder(name, kind) is None]
    with st.container(gap="xsmall", key="problem"):
        if any(str(hub.not_downloaded(name)) == str(error) for name, _ in missing):
            st.info(escape_markdown(str(error)), icon=":material/download:")
        else:
            show_error(task, error)
        for name, kind in missing:
            _offer(name, kind)
        chosen = [s for key, s in task.settings.items() if s.models and key in request.settings]
        if without := {setting.key: setting.default for setting in chosen}:
            fix_buttons(task, [Fix("Go on without the neural model", without)], "without-model")


def _offer(name: str, kind: ModelKind) -> None:
    plans: dict[str, hub.Download] = st.session_state.setdefault("downloads", {})
    try:
        if name not in plans:
            with st.spinner("Asking for its size…"):
                plans[name] = hub.plan_download(name, kind)
        place = st.empty()
        label = escape_markdown(f"Download {name} ({plans[name].size})")
        if place.button(label, key=f"download.{name}", type="primary", icon=":material/download:"):
            with place.container(horizontal=True, vertical_alignment="center"):
                text = escape_markdown(f"Downloading {plans[name].size}")
                bar = st.progress(0.0, text)
                # After a click, Streamlit raises from the bar's next step, which ends the download.
                st.button("Cancel", key=f"download.{name}.cancel")

            def report(share: float) -> None:
                bar.progress(share, text)

            hub.download(plans.pop(name), report)
            st.rerun()
    except InputError as error:
        st.warning(escape_markdown(str(error)), icon=":material/cloud_off:")
        st.button("Try again", key=f"download.{name}.again", size="small")
