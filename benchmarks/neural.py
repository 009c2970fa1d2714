"""The tools that run a neural model. Loading it is not timed, and its first use downloads it."""

import math
import sys

from .tools import Run

CAUSAL_MODEL = "distilbert/distilgpt2"


def scoreglass_perplexity() -> Run:
    import numpy as np

    from engine.neural import hub
    from tasks.language_models.neural import causal_model

    if hub.find_folder(CAUSAL_MODEL, "causal") is None:
        plan = hub.plan_download(CAUSAL_MODEL, "causal")
        print(f"Downloading {CAUSAL_MODEL}, {plan.size}.", file=sys.stderr)
        hub.download(plan, lambda share: None)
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
