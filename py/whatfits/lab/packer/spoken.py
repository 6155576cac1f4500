"""What a screen reader is told when a figure's own picture changes."""

from collections.abc import Iterable, Iterator

from whatfits.inputs.errors import excerpt
from whatfits.lab.packer.pictures import ItemPictures
from whatfits.lab.packer.scenario import Scenario
from whatfits.lab.shared.view import View

MOST_SAID = 6
MOST_CHUNKS_SAID = 3
LONGEST_SAID = 120


def _listed(view: View[Scenario], message: str, names: Iterable[str]) -> str:
    return view.t(message, names=view.t("list.comma").join(names) or view.t("picture.nothing"))


def _pieces(view: View[Scenario], pictures: ItemPictures) -> Iterator[str]:
    for item in pictures.items[:MOST_SAID]:
        if pictures.pieces(item) is not None:
            own = pictures.outcome.cost[item.key]
            yield view.t(
                "spoken.pieces",
                name=view.name(item.key),
                real=pictures.real_tokens(item),
                estimate=own if view.drawing else pictures.estimate(item.content),
            )


def _lifetimes(view: View[Scenario], pictures: ItemPictures) -> Iterator[str]:
    if view.touch == "now":
        pictures = pictures.so_far
    sent = [each for each in pictures.lifetimes if each.item.key in pictures.outcome.sent]
    yield _listed(view, "spoken.sent", (view.name(each.item.key) for each in sent))
    if stale := [view.name(each.item.key) for each in sent if each.ended is not None]:
        yield _listed(view, "spoken.stale", stale)


def _notebook(view: View[Scenario], pictures: ItemPictures) -> Iterator[str]:
    notes, sent = [each for each in pictures.items if each.kind == "memory"], pictures.outcome.sent
    texts = [sent[each.key] for each in notes if each.key in sent]
    yield view.t("spoken.notes", sent=len(texts), count=len(notes))
    for text in texts[:MOST_SAID]:
        yield excerpt(view.config.glosses.get(text, text), LONGEST_SAID)


def _steps(view: View[Scenario], pictures: ItemPictures) -> Iterator[str]:
    for name, step in pictures.steps.items():
        # The totals would answer the stage's prediction, so they wait until a step is chosen.
        if view.scenario.step:
            yield view.t("spoken.step", name=view.name(name), amount=view.amount(step.used))


def _catalogue(view: View[Scenario], pictures: ItemPictures) -> Iterator[str]:
    sent = pictures.outcome.sent
    if tools := pictures.ranked_tools:
        whole = [each.key for each in tools if sent.get(each.key) == each.content]
        yield view.t("spoken.tools", sent=len(whole), count=len(tools))
        if whole:
            yield _listed(view, "spoken.best", whole[:MOST_SAID])


def _verdict(view: View[Scenario], pictures: ItemPictures, words: str) -> Iterator[str]:
    if view.scenario.needs:
        verdict = view.t(words + ("missed" if pictures.outcome.lost else "found"))
        yield view.t("spoken.sentence", text=verdict)


def _chunks(view: View[Scenario], pictures: ItemPictures) -> Iterator[str]:
    yield from _verdict(view, pictures, "search.chunks.")
    cost = view.t("search.chunks.cost", amount=view.amount(pictures.search.tokens_sent))
    yield view.t("spoken.sentence", text=cost)


def _ranking(view: View[Scenario], pictures: ItemPictures) -> Iterator[str]:
    yield from _verdict(view, pictures, "search.")
    chosen = pictures.outcome.search.ranked[: min(view.scenario.chunks_sent, MOST_CHUNKS_SAID)]
    for place, (chunk, _) in enumerate(chosen, start=1):
        yield view.t("spoken.chunk", place=place, text=excerpt(chunk.item.content, LONGEST_SAID))


def _recall(view: View[Scenario], pictures: ItemPictures) -> Iterator[str]:
    search = pictures.outcome.search
    amount = view.amount(search.tokens())
    yield view.t("spoken.recall", found=search.found(), count=len(search.probes), amount=amount)


_PICTURES = {
    "pieces": _pieces,
    "lifetimes": _lifetimes,
    "notebook": _notebook,
    "steps": _steps,
    "catalogue": _catalogue,
    "chunks": _chunks,
    "map": _ranking,
    "ranking": _ranking,
    "questions": _recall,
    "recall_curve": _recall,
}


def picture_in_words(view: View[Scenario], pictures: ItemPictures) -> list[str]:
    """It is empty for a picture that the packing's summary describes."""
    describe = _PICTURES.get(view.picture_name)
    return [*describe(view, pictures)] if describe else []
