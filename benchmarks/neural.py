"""The tools that run a neural model. Loading it is not timed, and its first use downloads it."""

import math
import sys

from core.extras import NEURAL, Extra
from inputs.setting import ModelKind

from .tools import Run

WITH_PEERS = Extra("neural-dev", (*NEURAL.modules, "bert_score"))
CAUSAL_MODEL = "distilbert/distilgpt2"
ENCODER, LAYER = "distilbert/distilbert-base-uncased", 5


def scoreglass_perplexity() -> Run:
    import numpy as np

    from tasks.language_models.neural import causal_model

    _fetch(CAUSAL_MODEL, "causal")
    model = causal_model(CAUSAL_MODEL)

    def run(lines: list[str]) -> list[float]:
        nats = model.negative_log_likelihoods(
            model.encode(lines), *model.window_and_stride(None, None)
        )
        return [math.exp(np.concatenate(nats).mean())]

    return run


def transformers_loop() -> Run:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(CAUSAL_MODEL).eval()
    tokenizer = AutoTokenizer.from_pretrained(CAUSAL_MODEL)

    def run(lines: list[str]) -> list[float]:
        nats, tokens = 0.0, 0
        with torch.inference_mode():
            for line in lines:
                ids = tokenizer.encode(line)
                inputs = torch.tensor([[tokenizer.bos_token_id, *ids]])
                nats += model(inputs, labels=inputs).loss.item() * len(ids)
                tokens += len(ids)
        return [math.exp(nats / tokens)]

    return run


def scoreglass_bertscore() -> Run:
    from core.text.bertscore import bertscore_systems
    from core.text.encoder import Encoder
    from engine.neural.loading import load_model

    _fetch(ENCODER, "encoder")
    loaded = load_model(ENCODER, "encoder")
    embed = Encoder(loaded.model, loaded.tokenizer, LAYER).embed

    def run(systems: dict[str, list[str]], references: list[str]) -> list[float]:
        results = bertscore_systems(systems.values(), references, embed, {})
        return [result.statistics().score for result in results]

    return run


def bert_score_calls() -> Run:
    from bert_score import BERTScorer

    scorer = BERTScorer(ENCODER, LAYER)

    def run(systems: dict[str, list[str]], references: list[str]) -> list[float]:
        return [float(scorer.score(outputs, references)[2].mean()) for outputs in systems.values()]

    return run


def _fetch(name: str, kind: ModelKind) -> None:
    from engine.neural import hub

    if hub.find_folder(name, kind) is None:
        plan = hub.plan_download(name, kind)
        print(f"Downloading {name}, {plan.size}.", file=sys.stderr)
        hub.download(plan, lambda share: None)
