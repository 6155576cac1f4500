"""vectors.json: the embedding model's vector for each text that a lesson's searches lead to."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from whatfits.course.authoring.figure_plan import FigurePlan
from whatfits.course.authoring.plan import VECTORS, VECTORS_FORMAT, VECTORS_VERSION, Plan
from whatfits.course.errors import CourseError
from whatfits.course.recording.file import ADVICE
from whatfits.course.recording.variants import study_scenarios
from whatfits.lab.search import vectors
from whatfits.lab.search.settings import LARGEST_CHUNK
from whatfits.model.catalogue import SEARCHER


def _searches(scenario: Any) -> bool:
    return getattr(scenario, "search", "no_search") != "no_search"


def _may_search(figure: FigurePlan) -> bool:
    """Only a step can switch the search on, since a list is drawn as steps."""
    steps = (figure.kind.vary(figure.scenario, changes) for changes in figure.steps.values())
    return any(map(_searches, steps))


def _by_key(plan: Plan, scenarios: Iterable[Any]) -> dict[str, str]:
    searched = filter(_searches, scenarios)
    return {vectors.key_of(t): t for each in searched for t in plan.kind.outcome(each).search.texts}


def texts_shown(plan: Plan) -> dict[str, str]:
    """With every size of chunk, so that no control but typing needs the live model."""
    named = dict.fromkeys([*map(plan.varied, plan.variations), *plan.challenge])
    # Most figures never search, and one that ranks items can reach thousands of scenarios.
    searching = (each for each in plan.figures.values() if _may_search(each))
    named |= dict.fromkeys(s for figure in searching for s in figure.reachable())
    cuts = [*product(range(1, LARGEST_CHUNK + 1), (False, True))]
    return _by_key(
        plan,
        (
            replace(each, search="by_meaning", chunk_size=size, overlap=overlap)
            for each in filter(_searches, named)
            for size, overlap in cuts
        ),
    )


def _wanted(plan: Plan) -> dict[str, str]:
    if not (shown := texts_shown(plan)):
        return {}
    return shown | _by_key(plan, (s for each in study_scenarios(plan).values() for s in each))


def vector_problems(plan: Plan) -> Iterator[CourseError]:
    if (wanted := _wanted(plan).keys()) != plan.vectors.keys():
        missing, stale = len(wanted - plan.vectors.keys()), len(plan.vectors.keys() - wanted)
        problem = f"texts have no recorded vector ({missing}), or vectors are stale ({stale})."
        yield CourseError(f"{problem} {ADVICE}", plan.folder / VECTORS)


def record_vectors(plan: Plan, embed: Callable[[str], Sequence[float]]) -> None:
    found = {k: plan.vectors.get(k) or vectors.packed(embed(t)) for k, t in _wanted(plan).items()}
    if found != plan.vectors:
        head = {"format": VECTORS_FORMAT, "version": VECTORS_VERSION, "model": SEARCHER.name}
        data = {**head, "revision": SEARCHER.revision, "vectors": dict(sorted(found.items()))}
        (plan.folder / VECTORS).write_text(json.dumps(data, indent=0) + "\n", encoding="utf-8")


def verify_vectors(plan: Plan, embed: Callable[[str], Sequence[float]]) -> Iterator[CourseError]:
    for key, text in _wanted(plan).items():
        if (
            key in plan.vectors
            and vectors.cosine(plan.vectors[key], vectors.packed(embed(text))) < 0.97
        ):
            problem = f"{key} is not this model's vector. Delete that line, and record."
            yield CourseError(problem, plan.folder / VECTORS)
