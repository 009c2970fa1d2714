"""Signs that the way of finding and matching answers, and not the model, makes the score."""

from collections.abc import Iterator
from dataclasses import replace

from core.answers.rules import AS_WRITTEN, RULES
from core.answers.scoring import EXACT_MATCH
from core.answers.tokens import letter_token, number_token
from core.findings import Finding, Fix
from core.wording import quoted
from tasks.answers.detail import Answered

# Enough to see a gap of ten points, without reading a large file five times over.
_SAMPLE = 500
_LEAST_GAIN = 0.1


def check_rule(detail: Answered) -> Iterator[Finding]:
    """Offer the rule under which a system scores far more.

    The rules for numbers and letters are tried only where most accepted answers are such.
    """
    questions, scorer = detail.test_set.truth, detail.scorer
    firsts = ["".join(answers[:1]) for answers in questions.accepted[:_SAMPLE]]
    numbers = sum(bool(number_token(text.rpartition("####")[2])) for text in firsts)
    fitting = {"number": numbers, "letter": sum(bool(letter_token(text)) for text in firsts)}
    rules = [rule for rule in RULES if fitting.get(rule, len(firsts)) * 2 > len(firsts)]
    gains = []
    for name in detail.results:
        replies = detail.test_set.outputs[name]
        now = float(detail.results[name].exact[:_SAMPLE].mean())
        for rule in rules:
            score = replace(scorer, extract=rule).score(replies, questions, _SAMPLE).score
            gains.append((score - now, name, rule, now, score))
    gain, name, rule, now, score = max(gains, key=lambda one: one[0], default=(0, "", "", 0, 0))
    if gain >= _LEAST_GAIN:
        label = RULES[rule].label.lower()
        taken = "its replies as written" if rule == AS_WRITTEN.name else label
        some = f" on the first {_SAMPLE} questions" * (len(questions.accepted) > _SAMPLE)
        message = (
            f"{name} scores {EXACT_MATCH.show(now)}{some}, but {EXACT_MATCH.show(score)} if "
            f"{taken} is taken as the answer. Its score now mostly reflects how it words replies."
        )
        yield Finding("better_rule", "warning", message, fixes=(_use(rule),))


def check_false_matches(detail: Answered) -> Iterator[Finding]:
    """SQuAD drops points, signs and the word `a`, so 1.5 matches 15, and nothing matches A."""
    if detail.scorer.extract != AS_WRITTEN.name:
        return
    accepted = detail.test_set.truth.accepted
    for name, result in detail.results.items():
        texts = detail.test_set.outputs[name].texts
        pairs = [
            ("".join(texts[at][:1]), accepted[at][0])
            for at in result.exact.nonzero()[0].tolist()
            if len(accepted[at]) == 1 and result.exact[at] == 1
        ]
        if false := [(reply, answer) for reply, answer in pairs if _differ(reply, answer)]:
            reply, answer = false[0]
            message = (
                f"{name}: {quoted(reply)} counts as matching {quoted(answer)}, since SQuAD's rules "
                f"drop punctuation and the word 'a'. In all it has {len(false):,} like this."
            )
            rule = "letter" if letter_token(answer) else "number"
            yield Finding("false_matches", "warning", message, fixes=(_use(rule),))


def _differ(reply: str, answer: str) -> bool:
    if letter_token(answer):
        return letter_token(reply) != letter_token(answer)
    numbers = number_token(reply), number_token(answer)
    return None not in numbers and numbers[0] != numbers[1]


def _use(rule: str) -> Fix:
    label = "replies as written" if rule == AS_WRITTEN.name else RULES[rule].label.lower()
    return Fix(f"Take {label}", {"extract": rule})
