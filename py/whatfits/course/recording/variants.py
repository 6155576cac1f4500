"""Seeded variants of a lesson's scenario. An effect that is seen on one prompt may be luck."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from whatfits.course.authoring.lesson_format import LEAST_VARIANTS
from whatfits.course.authoring.plan import Plan
from whatfits.inputs.fields import check_names
from whatfits.lab.answers.asking import Ask, continuation

SEED = 0


def _whole(text: str) -> str:
    return rf"(?<![^\W_]){re.escape(text)}(?![^\W_])"


def _swapped(value: Any, swaps: Mapping[str, str]) -> Any:
    """All at once, so that one swap does not undo another."""
    if isinstance(value, dict):
        return {name: _swapped(each, swaps) for name, each in value.items()}
    if isinstance(value, list):
        return [_swapped(each, swaps) for each in value]
    if not isinstance(value, str):
        return value
    pattern = "|".join(map(_whole, sorted(swaps, key=len, reverse=True)))
    return re.sub(pattern, lambda found: swaps[found[0]], value)


def _combinations(options: Mapping[str, Sequence[str]], count: int) -> Iterator[dict[str, str]]:
    """No two are the same."""
    for number in Random(SEED).sample(range(math.prod(map(len, options.values()))), count):
        swaps = {}
        for text, others in options.items():
            number, index = divmod(number, len(others))
            swaps[text] = others[index]
        yield swaps


def _shuffle(items: list[dict[str, Any]], kind: str | None, seed: int) -> None:
    places = [place for place, item in enumerate(items) if item["kind"] == kind]
    shuffled = Random(seed).sample([items[place] for place in places], len(places))
    for place, item in zip(places, shuffled, strict=True):
        items[place] = item


def _watched(plan: Plan, scenario: Any, condition: str) -> Ask:
    watch = plan.table["study"].get("watch", "right")
    ask: Ask | None = plan.kind.outcome(scenario).ask
    answers = getattr(scenario, f"{watch}_answers")
    if not (ask and answers):
        problem = f"`{condition}` needs a prompt, and {watch}_answers to watch."
        raise plan.file.error(problem, "study", "conditions")
    choice = continuation(scenario.opening, answers[0])
    return replace(ask, choices=(choice,), writes=False)


def study_asks(plan: Plan) -> dict[str, list[Ask]]:
    """For each condition, what each variant asks. Its one choice is the answer that is watched."""
    conditions = study_scenarios(plan).items()
    return {name: [_watched(plan, each, name) for each in own] for name, own in conditions}


def study_scenarios(plan: Plan) -> dict[str, list[Any]]:
    if not (study := plan.table.get("study")):
        return {}
    count, stored = study.get("variants", LEAST_VARIANTS), plan.kind.dump(plan.scenario)
    for text in study["swap"]:
        if not re.search(_whole(json.dumps(text, ensure_ascii=False)[1:-1]), stored):
            raise plan.file.error(f"scenario.json has no “{text}” to swap.", "study", text)
    if not count <= math.prod(map(len, study["swap"].values())) < 2**62:
        raise plan.file.error(f"`swap` must allow {count} different variants.", "study", "swap")
    made: dict[str, list[Any]] = {name: [] for name in study["conditions"]}
    with plan.file.checking("study"):
        check_names(made, plan.variations)
        check_names([name for claim in study.get("claims", ()) for name in claim.values()], made)
        for number, swaps in enumerate(_combinations(study["swap"], count)):
            data = _swapped(json.loads(stored), swaps)
            _shuffle(data.get("items", []), study.get("shuffle"), number)
            variant = plan.kind.load(json.dumps(data))
            for name, own in made.items():
                own.append(plan.kind.vary(variant, _swapped(plan.variations[name], swaps)))
    return made
