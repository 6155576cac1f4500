"""What the replay's templates see: two policies' runs, and the one call that is in view."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from whatfits.core.agents.cache_presets import CACHE_PRESETS
from whatfits.core.items import ContextItem, Decision
from whatfits.core.replay.evaluation import TaskResult
from whatfits.core.replay.results import MAIN, Call, Loss
from whatfits.core.replay.script import ScriptedStep
from whatfits.inputs.errors import excerpt
from whatfits.lab.replay.blocks import HUE_OF_SORT, blocks_of, name_of, named, sort_of
from whatfits.lab.replay.charts import Charts, calls_of
from whatfits.lab.replay.editing import LONGEST_TYPED, EditedCall, edit_call
from whatfits.lab.replay.outcome import RunOutcome
from whatfits.lab.replay.pictures import RunPictures
from whatfits.lab.replay.prefixes import Match
from whatfits.lab.replay.scenario import CACHE_TERMS, RunScenario
from whatfits.lab.replay.state import ReplayState
from whatfits.lab.replay.story import without_filler
from whatfits.lab.shared.hues import hue_of
from whatfits.lab.shared.kind import Goal
from whatfits.lab.shared.picture import Block
from whatfits.lab.shared.prices import dollars
from whatfits.lab.shared.view import View


def _most_telling(outcome: RunOutcome) -> int:
    """The call at which the first fact was lost or a trap let in, or else the last."""
    if lost := outcome.run.lost:
        return calls_of(outcome, lost[0])[0]
    with_traps = (n for n, call in enumerate(outcome.frames, start=1) if call.traps)
    return next(with_traps, len(outcome.frames))


class ReplayView(View[RunScenario]):
    sort_of, calls_of = staticmethod(sort_of), staticmethod(calls_of)
    longest_typed = LONGEST_TYPED

    def __init__(self, state: ReplayState) -> None:
        self.outcome = outcome = state.outcome
        super().__init__(state, outcome)
        self.panel, self.timings = state.panel, state.timings
        self.is_playing, self.is_learners = state.is_playing, state.is_learners
        self._typed, self._row = state.typed, state.row
        self.number = max(1, min(state.call or _most_telling(outcome), len(outcome.frames)))
        """The number of the call in view, from 1."""

    @property
    def call(self) -> Call:
        return self.outcome.frames[self.number - 1]

    @property
    def step(self) -> ScriptedStep:
        steps = self.outcome.script.steps
        return steps[min(self.call.step, len(steps)) - 1]

    @cached_property
    def charts(self) -> Charts:
        return Charts(self.outcome, self.outcome.other)

    @cached_property
    def pictures(self) -> RunPictures:
        return RunPictures(self.outcome, self.number)

    @cached_property
    def edited_call(self) -> EditedCall:
        return edit_call(self.outcome, self.number, self._typed)

    @property
    def has_timeline(self) -> bool:
        return not self.figure or self.touch == "call"

    @property
    def shows_growth(self) -> bool:
        """Whether the figure is only about how the triangle grows with the number of steps."""
        return self.picture_name == "triangle" and self.touch == "step_count"

    @property
    def shows_a_call(self) -> bool:
        """Whether any panel is about the call in view, and not about the whole run."""
        if self.picture_name in ("summary", "typing"):
            return not self.figure
        return not self.shows_growth and (bool(self.picture_name) or "window" in self.in_view)

    @property
    def has_cache(self) -> bool:
        return self.scenario.cache != "no_cache"

    @property
    def match(self) -> Match:
        return self.outcome.matches[self.number - 1]

    def broken_at(self, number: int) -> str:
        """The key of the item from which a call misses the cache, if something has changed."""
        if not self.has_cache or not (match := self.outcome.matches[number - 1]).has_broken:
            return ""
        return self.outcome.frames[number - 1].items[match.items].key

    @property
    def own_name(self) -> str:
        return self.t("replay.your_function" if self.is_learners else "replay.your_policy")

    @property
    def pair(self) -> list[tuple[str, str, RunOutcome]]:
        """The two policies that are charted, each with its style and its name."""
        other_name = self.t(f"option.{self.scenario.against}")
        return [("own", self.own_name, self.outcome), ("other", other_name, self.outcome.other)]

    @cached_property
    def contest(self) -> list[tuple[str, str, RunOutcome]]:
        """The policies that a set of tasks is scored under, each with its style and its name."""
        own = ("own", self.own_name, self.outcome)
        if self.is_lean or (self.figure and "own_tasks" in self.in_view):
            return [own]
        rivals = [(n, self.t(f"option.{n}"), each) for n, each in self.outcome.baselines.items()]
        return [own, *rivals]

    @property
    def faults(self) -> list[str]:
        """The faults to list in the legend. A task's square shows only its last fault."""
        results = (result for *_, each in self.contest for result in each.evaluation.results)
        return list(dict.fromkeys(result.faults[-1] for result in results if result.faults))

    @property
    def section_names(self) -> list[str]:
        return list({kind: None for *_, each in self.contest for kind in each.evaluation.sections})

    @property
    def hidden_settings(self) -> list[str]:
        """The boxes for a summary, a brief and notes are there only while they are used."""
        is_used = {
            "own_summary": self.scenario.summariser == "by_hand",
            "own_brief": self.scenario.isolate,
            "own_notes": self.scenario.scratchpad,
        }
        return [name for name in is_used if not (is_used[name] or name in self.config.settings)]

    @property
    def summary(self) -> str:
        if self.picture_name == "typing":
            use, times = self.edited_call.use, f"{self.edited_call.times:.1f}"
            return self.t("typing.summary", cached=use.cached, tokens=use.tokens, times=times)
        own = self.outcome
        totals = {"calls": own.calls, "tokens": own.tokens, "cost": own.cost, "lost": len(own.lost)}
        run = self.t("replay.summary", stop=self.t(f"stop.{own.stop}"), n=own.calls, **totals)
        call = self.t("replay.call_summary", number=self.number, tokens=self.call.tokens)
        tasks = self.t("tasks.summary", passed=own.passed, tasks=own.tasks, n=own.tasks)
        return f"{tasks} {run} {call}" if own.tasks > 1 else f"{run} {call}"

    @property
    def spoken(self) -> list[str]:
        if self.picture_name == "typing":
            return [self.summary]
        is_whole_run = not self.has_timeline or not self.shows_a_call
        parts = [*self._the_run()] if is_whole_run else []
        if self.shows_a_call:
            parts += self._the_call()
        return [self.t("spoken.sentence", text=each) for each in parts]

    def _the_run(self) -> Iterator[str]:
        t, own, other = self.t, self.outcome, self.outcome.other
        if own.tasks > 1:
            yield t("spoken.tasks", passed=own.passed, n=own.tasks, bill=dollars(own.total_cost))
            return
        yield t("spoken.run", n=own.calls, tokens=own.tokens, bill=dollars(own.cost))
        if own.stop != "finished":
            yield t("outcome.stopped", reason=t(f"stop.{own.stop}"))
        elif "totals" in self.in_view and other.stop == "finished" and other.cost != own.cost:
            yield t("spoken.other", name=self.pair[1][1], bill=dollars(other.cost))
        if own.lost:
            yield t("outcome.lost", n=len(own.lost))

    def _the_call(self) -> Iterator[str]:
        t, own, call, names = self.t, self.outcome, self.call, self.config.names
        if own.tasks > 1:
            result = own.evaluation.results[own.task]
            yield t("spoken.task", number=own.task + 1, verdict=self.verdict(result))
        yield t("spoken.call", number=self.number, count=len(own.frames), tokens=call.tokens)
        if self.has_cache:
            yield t("replay.cached", n=call.cached)
        if call.agent != MAIN:
            yield t("spoken.by", agent=self.agent(call.agent))
        yield from self.happenings(call)
        if key := self.broken_at(self.number):
            yield t("replay.broke", key=self.name(key))
        if self.picture_name == "shelf":
            inside = [self.name(each.key) for each in self.pictures.shelf if each.is_inside]
            yield t("spoken.fetched", names=t("list.comma").join(inside) or t("replay.nothing"))
        yield from (t("spoken.lacks", fact=names.get(each.fact, each.fact)) for each in call.lost)
        yield from (f"{names.get(fact, fact)} {t('replay.trap')}" for fact in call.traps)

    def contents(self, blocks: Iterable[Block]) -> str:
        """What a picture's named blocks stand for, since a screen reader does not read them."""
        names = [block.name for block in blocks if block.name]
        return self.t("spoken.holds", names=self.t("list.comma").join(names)) if names else ""

    def faults_of(self, outcome: RunOutcome) -> str:
        """A row of squares in words."""
        results = outcome.evaluation.results
        counts = Counter(each.faults[-1] if each.faults else "none" for each in results)
        words = (
            self.t("spoken.fault", fault=self.t(f"fault.{fault}"), n=n)
            for fault, n in counts.items()
        )
        return self.t("list.comma").join(words)

    @property
    def blanks(self) -> Mapping[str, object]:
        steps = self.scenario.story.scripts[self.outcome.task].steps
        times = {step.seconds for step in steps}
        seconds = f"{min(times):g}" if len(times) == 1 else self.t("settings.varies")
        blanks: dict[str, object] = {"step_count": len(steps), "seconds": seconds}
        if preset := CACHE_PRESETS.get(self.scenario.cache):
            blanks |= {name: getattr(preset, term) for name, term in CACHE_TERMS.items()}
        return blanks

    @property
    def rows(self) -> list[tuple[ContextItem, Decision]]:
        """The window in prompt order, then what was left out of it. A figure may name one row."""
        decided = {each.key: each for each in self.call.decisions}
        left_out = [i for i in self.call.candidates if decided[i.key].status == "dropped"]
        items = [*self.call.items, *left_out]
        named_row = [item for item in items if item.key == self._row]
        return [(item, decided[item.key]) for item in named_row or items]

    def hue(self, item: ContextItem) -> str:
        return HUE_OF_SORT[sort_of(item)]

    def hue_of_step(self, step: ScriptedStep) -> str:
        return hue_of("history", step.role)

    def text(self, content: str, length: int = 1500) -> str:
        return excerpt(without_filler(content), length)

    def name(self, key: str) -> str:
        return name_of(key, self.t, self.config.names)

    def agent(self, name: str) -> str:
        if name == MAIN:
            return self.t("team.main")
        return self.t("team.sub", n=name.removeprefix("sub-"))

    def blocks(self, call: Call, scale: int, *, dropped: bool = False) -> list[Block]:
        return self.named(blocks_of(call, scale, dropped=dropped))

    def named(self, blocks: Iterable[Block]) -> list[Block]:
        return [named(block, self.t, self.config.names) for block in blocks]

    def goal(self, goal: Goal) -> str:
        if goal.name in ("cost", "total_cost") and isinstance(goal.subject, int):
            goal = goal._replace(subject=dollars(goal.subject))
        return super().goal(goal)

    def lack(self, goal: Goal) -> str:
        if goal.name in ("cost", "total_cost") and isinstance(goal.now, int | float):
            now = dollars(goal.now)
            # A bill that is just over the ceiling would otherwise read as equal to it.
            is_close = isinstance(goal.subject, int) and now == dollars(goal.subject)
            goal = goal._replace(now=f"> {now}" if is_close else now)
        return super().lack(goal)

    def gloss(self, content: str) -> str:
        """The translation of an item's text, if the lesson has one.

        A result is looked up without the line of its call, and a tool without its name.
        """
        text, glosses = without_filler(content).rpartition("\n")[2], self.config.glosses
        return glosses.get(text) or glosses.get(text.partition(": ")[2], "")

    def happenings(self, call: Call) -> Iterator[str]:
        yield from (self.t(f"event.{event}") for event in call.events)
        if (ruling := call.ruling) and ruling.action != "allow":
            budget = self.t(f"budget.{ruling.budget or 'any'}")
            # Rounded up, so that spending over the budget is never shown as 100%.
            percent = math.ceil(round(100 * ruling.share, 6))
            yield self.t(f"ruling.{ruling.action}", budget=budget, percent=percent)
        if ruling and ruling.delay_ms and ruling.may_proceed:
            yield self.t("ruling.delay", ms=ruling.delay_ms)

    def all_about(self, number: int) -> Iterator[str]:
        """What the charts mark at a call, in words."""
        call = self.outcome.frames[number - 1]
        if call.agent != MAIN:
            yield self.agent(call.agent)
        yield from self.happenings(call)
        if key := self.broken_at(number):
            yield self.t("replay.broke", key=self.name(key))
        yield from (f"{loss.fact} {self.t('facts.lost')}" for loss in call.lost)

    def loss(self, loss: Loss) -> str:
        name = f"loss.{loss.cause}" if f"loss.{loss.cause}" in self.t.messages else "loss.other"
        left, needed = calls_of(self.outcome, loss)
        text = self.t(name, step=loss.lost_at, needed=loss.needed_at, key=self.name(loss.key))
        if (left, needed) == (loss.lost_at, loss.needed_at) or not self.has_timeline:
            return text
        return f"{text} {self.t('loss.calls', left=left, needed=needed)}"

    def verdict(self, result: TaskResult) -> str:
        faults = [self.t(f"fault.{each}") for each in result.faults]
        return self.t("list.comma").join(faults) or self.t("fault.none")

    def clock(self, seconds: float) -> str:
        return "{}:{:02}".format(*divmod(int(seconds), 60))
