"""Choosing a neural model, and the offer to download one."""

from contextlib import suppress

import streamlit as st

from core.extras import NEURAL
from core.findings import InputError
from engine.neural import hub
from engine.neural.catalogue import listed_models, named_models
from engine.request import Request
from inputs.setting import ModelKind, Setting
from widgets.escape import escape_markdown
from widgets.work import change_settings


def model_choices(setting: Setting, kind: ModelKind) -> dict[str, str]:
    """The models for a control to offer. Where there are none, this says why."""
    try:
        NEURAL.require(setting.label)
        names = listed_models(kind)
    except InputError as error:
        st.caption(escape_markdown(str(error)))
        return {}
    return {name: name for name in names}


def offer_downloads(request: Request) -> None:
    """Under an error: each missing model's size with a button, and a way to go on without it."""
    try:
        models = dict.fromkeys(named_models(request))
    except InputError:
        return
    for name, kind in models:
        with suppress(InputError):  # The error above says why it cannot be used at all.
            if hub.find_folder(name, kind) is None:
                _offer(name, kind)
    keys = [key for key in request.settings if request.task.settings[key].models]
    if keys:
        without = {key: request.task.settings[key].default for key in keys}
        st.button(
            "Go on without the neural model",
            size="small",
            on_click=change_settings,
            args=(request.task, without),
        )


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
