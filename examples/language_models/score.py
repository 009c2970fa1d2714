"""Score `sentences.txt` with two published neural models, and keep each token's log-probability.

Needs `pip install torch transformers`, which Scoreglass itself does not.
"""

import json
from importlib import import_module
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
MODELS = {"DistilGPT2": "distilbert/distilgpt2", "SmolLM2": "HuggingFaceTB/SmolLM2-135M-Instruct"}


def main() -> None:
    """Write one JSON Lines file a model."""
    torch, transformers = import_module("torch"), import_module("transformers")
    sentences = (FOLDER / "sentences.txt").read_text("utf-8").splitlines()
    for name, repository in MODELS.items():
        tokeniser = transformers.AutoTokenizer.from_pretrained(repository)
        model = transformers.AutoModelForCausalLM.from_pretrained(repository, dtype=torch.float32)
        # The end-of-text token goes first, so that the first word has a probability too.
        start = tokeniser.convert_tokens_to_ids("<|endoftext|>")
        records = []
        for sentence in sentences:
            ids = tokeniser.encode(sentence, add_special_tokens=False)
            with torch.no_grad():
                rows = model(torch.tensor([[start, *ids[:-1]]])).logits[0].log_softmax(-1)
            logprobs = [round(float(row[id_]), 4) for row, id_ in zip(rows, ids, strict=True)]
            tokens = [tokeniser.decode(id_) for id_ in ids]
            records.append({"text": sentence, "tokens": tokens, "token_logprobs": logprobs})
        lines = "".join(json.dumps(record) + "\n" for record in records)
        (FOLDER / f"{name}.jsonl").write_text(lines, "utf-8")


if __name__ == "__main__":
    main()
