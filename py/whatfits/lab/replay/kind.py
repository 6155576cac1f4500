"""How lessons and the worker handle a run scenario."""

from whatfits.inputs.fields import Flag, Table, Whole
from whatfits.lab.replay.challenge import CEILINGS, FLOORS, RunChallenge
from whatfits.lab.replay.outcome import RunOutcome
from whatfits.lab.replay.run_file import dump_run, load_run
from whatfits.lab.replay.scenario import MAX_SPEND, SETTINGS, vary
from whatfits.lab.shared.kind import WidgetKind

KIND = WidgetKind(
    name="replay",
    settings=SETTINGS,
    tabs=("call", "table", "script", "checkpoint", "measures", "python"),
    challenge_goals={
        "at_most": Table(dict.fromkeys(CEILINGS, Whole(0, MAX_SPEND))),
        "at_least": Table(dict.fromkeys(FLOORS, Whole(0, 100))),
    },
    load=load_run,
    dump=dump_run,
    vary=vary,
    outcome=RunOutcome.of,
    challenge=RunChallenge,
    parts=("answer", "charts", "tasks"),
    pictures=("triangle", "summary", "shelf", "prefix", "boxes"),
    lesson_options={"timing": Flag()},
    lesson_defaults={"settings": ("history", "against"), "tabs": ("call", "table", "python")},
)
