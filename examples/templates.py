"""Noisy short messages, generated from model-written templates, for `train.py` to learn from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

Templates = Mapping[str, Sequence[str]]

SPAM: Templates = {
    "ham": (
        "are we still on for {lunch|coffee|the match|dinner} {today|tomorrow|on friday|tonight}",
        "{call|text|ring} me when you {get home|are free|land|finish work}",
        "i {won|lost|watched} the {quiz|game|raffle} {last night|again|at work}",
        "can you {send|bring|check} the {keys|slides|tickets|link|voucher} {now|today|later}",
        "your {parcel|card|phone|prize} is {on the table|with me|at reception}",
        "the {bank|dentist|school} {rang|wrote} about your {account|visit|form}",
        "{running late|stuck in traffic|just left} {start without me|see you soon}",
    ),
    "spam": (
        "you have {won|been chosen for} a {free|new} {phone|holiday|voucher|prize}",
        "{call|text|reply} now to claim your {cash|prize|tickets|refund}",
        "your {account|card|parcel} is {locked|on hold|at risk} {check|open} the link",
        "{cheap|free|instant} {loans|tickets|coffee} {today|tonight} only",
        "are you {free|home|there} i have {an offer|a job|a gift} for you",
        "the {bank|tax office} {needs|wants} your {code|password|form} {now|today}",
    ),
}
TOPICS: Templates = {
    "billing": (
        "i was charged {twice|too much|again} for my {order|plan|delivery}",
        "the {invoice|receipt|price} {is wrong|has not arrived|will not open}",
        "how do i {change|remove|update} my {card|payment method|plan}",
    ),
    "delivery": (
        "my {order|parcel|replacement} {is late|has not arrived|went to the wrong address}",
        "how do i {change|track|update} my {address|parcel|delivery}",
        "the {courier|driver} {left|lost|damaged} my {box|order}",
    ),
    "returns": (
        "i want to {send back|swap|return} my {order|shoes|lamp|parcel}",
        "my {refund|return label|replacement} {is late|has not arrived|is wrong}",
        "the {lamp|box|screen} {is broken|arrived damaged|is the wrong size}",
    ),
    "account": (
        "i cannot {log in|reset my password|open my profile}",
        "how do i {change|remove|update} my {email|password|name|address}",
        "my {account|profile} {is locked|was hacked|will not open}",
    ),
    "technical": (
        "the {app|site|screen} {is broken|keeps crashing|will not open|is slow}",
        "i get an error when i {pay|log in|track my parcel}",
    ),
}
SPAM_SHARES = (0.7, 0.3)
TOPIC_SHARES = (0.3, 0.28, 0.2, 0.14, 0.08)

_TYPO_RATES = {"email": 0.05, "chat": 0.15, "sms": 0.3}
_OPENINGS = ("", "", "hi", "hello", "sorry", "urgent", "hey")
_ENDINGS = ("", "", "thanks", "please", "please reply", "cheers")
_MIXED_SHARE = 0.25
_MISLABELLED_SHARE = 0.02


@dataclass(frozen=True)
class Message:
    """One generated text. `label` is its class's number, and is wrong on purpose now and then."""

    text: str
    label: int
    channel: str


def sentence(rng: np.random.Generator, templates: Sequence[str]) -> list[str]:
    """The words of one template, with each `{a|b}` filled at random."""
    template = str(rng.choice(templates))
    return re.sub(r"\{(.*?)\}", lambda slot: str(rng.choice(slot[1].split("|"))), template).split()


def messages(
    rng: np.random.Generator, templates: Templates, shares: Sequence[float], count: int
) -> list[Message]:
    """Messages with typing errors, stray words from other classes and a few wrong labels."""
    by_class = list(templates.values())
    made = []
    for label in rng.choice(len(by_class), size=count, p=shares):
        words = sentence(rng, by_class[label])
        if rng.random() < _MIXED_SHARE:
            words += ["and", *sentence(rng, by_class[rng.integers(len(by_class))])[:4]]
        channel = str(rng.choice(list(_TYPO_RATES)))
        words = [_mistyped(rng, w) if rng.random() < _TYPO_RATES[channel] else w for w in words]
        text = " ".join([str(rng.choice(_OPENINGS)), *words, str(rng.choice(_ENDINGS))]).strip()
        if rng.random() < _MISLABELLED_SHARE:
            label = (label + rng.integers(1, len(by_class))) % len(by_class)
        made.append(Message(text, int(label), channel))
    return made


def _mistyped(rng: np.random.Generator, word: str) -> str:
    lost = rng.integers(len(word))
    return word[:lost] + word[lost + 1 :] if len(word) > 2 else word
