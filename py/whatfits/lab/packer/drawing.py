"""Show what a learner's function chose, in the place of what the library did."""

from whatfits.core.items import Decision, Status
from whatfits.lab.packer.outcome import Outcome
from whatfits.lab.shared.drawing import Drawing


def as_outcome(drawing: Drawing, library: Outcome) -> Outcome:
    """Each item's reason says whether the library, on the same scenario, does the same."""
    scenario = library.scenario
    by_key = {item.key: item for item in scenario.items}
    kept = {key: by_key[key] for key in drawing.kept if key in by_key}
    decisions = []
    for item, theirs in zip(scenario.items, library.decisions, strict=True):
        status: Status = "required" if item.required else "kept"
        status = status if item.key in kept else "dropped"
        agrees = (status == "dropped") == (theirs.status == "dropped")
        cause = (
            "yours_agrees" if agrees else "yours_drops" if item.key not in kept else "yours_keeps"
        )
        if library.shortfall:
            cause = "yours_no_prompt"
        decisions.append(
            Decision(item.key, status, drawing.costs.get(item.key, theirs.cost), cause)
        )
    used = sum(decision.cost for decision in decisions if decision.status != "dropped")
    in_prompt = tuple(item for item in scenario.items if item.key in kept)
    if drawing.is_ordered:
        in_prompt = tuple(kept.values())
    if used > library.usable:
        in_prompt = ()
    return Outcome(scenario, tuple(decisions), (*kept.values(),), in_prompt, used, drawing.prompt)
