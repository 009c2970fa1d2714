"""Token vectors from one layer of a text encoder. Importing this module imports PyTorch."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

import torch

from ..findings import Fix, InputError
from .bertscore import Embedded
from .corpus import Progress

# Matrix products reach their full speed at about a thousand rows, and more only adds padding.
_TOKENS_A_BATCH = {"cpu": 1024}
_TOKENS_A_GPU_BATCH = 8192
_RESERVED_POSITIONS = 2
"""RoBERTa's first positions are not for tokens."""


class Encoder:
    """A Transformers model such as BERT, with its tokeniser. The model itself is left unchanged."""

    def __init__(self, model: Any, tokenizer: Any, layer: int | None) -> None:
        self._tokenizer = tokenizer
        self._markers = {tokenizer.cls_token_id, tokenizer.sep_token_id}
        if None in self._markers or not tokenizer.is_fast:
            raise InputError("It is not a text encoder like BERT or RoBERTa. Choose one of those.")
        layers = model.config.num_hidden_layers
        if layer is None or layer > layers:
            why = "No layer is known to suit it" if layer is None else f"It has no layer {layer}"
            raise InputError(
                f"{why}. Choose one from 0 to {layers}. Scores differ from layer to layer.",
                [Fix(f"Use its last layer, {layers}", {"bertscore_layer": layers})],
            )
        self._model = _first_layers(model, layer)
        self._longest = tokenizer.model_max_length
        positions = getattr(model.config, "max_position_embeddings", self._longest)
        if self._longest > positions > 0:
            self._longest = positions - _RESERVED_POSITIONS

    def embed(self, texts: list[str], progress: Progress) -> list[Embedded]:
        """Each text's tokens and their vectors. Texts of about one length are run together."""
        texts = [text.strip().encode("utf-8", "replace").decode("utf-8") for text in texts]
        encoded = self._tokenizer(texts, return_offsets_mapping=True, verbose=False)
        whole, spans = encoded["input_ids"], encoded["offset_mapping"]
        ids = [self._cut(own) for own in whole]
        embedded, done, total = {}, 0, sum(map(len, ids))
        for batch in self._batches(ids):
            rows = self._vectors([ids[at] for at in batch])
            for at, row in zip(batch, rows, strict=True):
                tokens = self._spell(texts[at], ids[at], self._cut(spans[at]))
                embedded[at] = Embedded(tokens, row[: len(tokens)], len(whole[at]) > len(tokens))
                done += len(tokens)
            progress(done / total)
        return [embedded[at] for at in range(len(texts))]

    def _cut(self, tokens: list[Any]) -> list[Any]:
        """As much as the model reads, and still the end marker."""
        return tokens if len(tokens) <= self._longest else tokens[: self._longest - 1] + tokens[-1:]

    def _batches(self, ids: Sequence[list[int]]) -> Iterator[list[int]]:
        budget = _TOKENS_A_BATCH.get(self._model.device.type, _TOKENS_A_GPU_BATCH)
        longest_first = sorted(range(len(ids)), key=lambda at: -len(ids[at]))
        start = 0
        while start < len(ids):
            size = max(budget // len(ids[longest_first[start]]), 1)
            yield longest_first[start : start + size]
            start += size

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _vectors(self, rows: list[list[int]]) -> Any:
        device, width = self._model.device, len(rows[0])
        padding = self._tokenizer.pad_token_id or 0
        ids = torch.tensor([row + [padding] * (width - len(row)) for row in rows], device=device)
        mask = torch.arange(width) < torch.tensor([[len(row)] for row in rows])
        states = self._model(input_ids=ids, attention_mask=mask.long().to(device))[0]
        if not states.isfinite().all():
            raise InputError("Its vectors are not numbers, so its weights are damaged.")
        return torch.nn.functional.normalize(states, dim=-1).cpu().numpy()

    def _spell(self, text: str, ids: list[int], spans: list[tuple[int, int]]) -> list[str | None]:
        tokens: list[str | None] = []
        for token, (start, stop) in zip(ids, spans, strict=True):
            spaced = any(map(str.isspace, text[max(start - 1, 0) : start + 1]))
            spelt = " " * spaced + text[start:stop].strip()
            tokens.append(None if token in self._markers else spelt)
        return tokens


def _first_layers(model: Any, count: int) -> Any:
    """A copy that shares the model's weights, and stops after so many layers."""
    layers = model.config.num_hidden_layers
    weights = {id(tensor): tensor for tensor in (*model.parameters(), *model.buffers())}
    copy = deepcopy(model.get_encoder() if model.config.is_encoder_decoder else model, weights)
    # ALBERT runs one layer again and again, as often as this says.
    copy.config.num_hidden_layers = count
    for module in copy.modules():
        if isinstance(module, torch.nn.ModuleList) and len(module) == layers:
            del module[count:]
            break
    return copy
