"""How lessons and the worker handle a request scenario."""

from whatfits.inputs.fields import Flag
from whatfits.lab.shared.kind import WidgetKind
from whatfits.lab.trimming.challenge import TrimChallenge
from whatfits.lab.trimming.outcome import TrimOutcome
from whatfits.lab.trimming.request_file import dump_request, load_request
from whatfits.lab.trimming.scenario import SETTINGS, vary

KIND = WidgetKind(
    name="trimming",
    settings=SETTINGS,
    tabs=("json",),
    challenge_goals={"keeps_images": Flag(), "beats_uncut": Flag()},
    load=load_request,
    dump=dump_request,
    vary=vary,
    outcome=TrimOutcome,
    challenge=TrimChallenge,
    parts=("bill",),
    lesson_defaults={"settings": ("trim", "pin_images", "pin_thinking"), "tabs": ("json",)},
)
