import contextlib
import io
from dataclasses import replace
from itertools import pairwise

from hypothesis import given

from support import examples, item, keys, scenarios
from whatfits.lab.packer.blocks import blocks_of
from whatfits.lab.packer.packing import Packer
from whatfits.lab.packer.scenario import Scenario
from whatfits.lab.packer.script import as_script
from whatfits.lab.packer.sweep import Sweep
from whatfits.lab.shared.picture import round_up


def finished_sweep(scenario, largest):
    sweep = Sweep(scenario, largest)
    while not sweep.is_done:
        sweep.advance(hurry=False)
    return sweep


@given(scenarios)
def test_the_script_prints_the_same_result(scenario):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(as_script(scenario), {})
    outcome = Packer().pack(scenario)
    if outcome.shortfall:
        assert printed.getvalue().endswith(f": {outcome.shortfall} short\n")
    else:
        decisions = "".join(f"{d.key}: {d.status} ({d.reason})\n" for d in outcome.decisions)
        assert printed.getvalue() == decisions + outcome.prompt + "\n"


@examples(40)
@given(scenarios)
def test_the_chart_agrees_with_the_packer_at_every_size(scenario):
    sweep = finished_sweep(scenario, 120)
    assert sweep.is_exact
    for window in range(scenario.reserve + 1, 121):
        outcome = Packer().pack(replace(scenario, window=window))

        def covers(spans, window=window):
            return any(span.first <= window <= span.last for span in spans)

        charted = {key for key, spans in sweep.kept.items() if covers(spans)}
        assert charted == set(keys(outcome.prompt_items))
        assert covers(sweep.overflow) == bool(outcome.shortfall)


def test_a_long_scenario_is_sampled_and_says_so():
    items = tuple(item(f"k{n}", n % 7 + 1, n) for n in range(600))
    assert not finished_sweep(Scenario(50, items, counter="words"), 2500).is_exact


@given(scenarios)
def test_blocks_lie_side_by_side_and_add_up_to_what_is_sent(scenario):
    outcome = Packer().pack(scenario)
    blocks = blocks_of(outcome, outcome.inside, scenario.window)
    assert [(b.key, b.size) for b in blocks if b.key] == [
        (key, outcome.cost[key]) for key in keys(outcome.inside)
    ]
    assert all(first.start + first.size == second.start for first, second in pairwise(blocks))
    assert sum(b.size for b in blocks if b.look not in ("free", "wrappers")) == outcome.used
    if outcome.uncounted:
        assert sum(block.size for block in blocks) == outcome.rendered_cost


def test_thin_blocks_are_merged_without_losing_their_size():
    items = tuple(item(f"k{n}", 2, kind=("evidence", "tools")[n % 2]) for n in range(1000))
    outcome = Packer().pack(Scenario(500, items, counter="words", bare=True))
    assert [(b.items, b.size) for b in blocks_of(outcome, outcome.inside, 2500)] == [(250, 500)]


def test_an_axis_ends_on_a_round_number():
    assert [round_up(n) for n in (1, 41, 100, 104, 1234)] == [10, 50, 100, 120, 1500]
