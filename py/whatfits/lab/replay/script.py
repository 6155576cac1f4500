"""Write a run scenario as a Python script that gives the same result outside the page."""

from whatfits.core.counters import count_chars
from whatfits.core.replay.script import padded
from whatfits.lab.replay.playing import policy_of
from whatfits.lab.replay.scenario import RunScenario, timed_out
from whatfits.lab.replay.story import without_filler
from whatfits.lab.shared.source_code import Imports, source_of

_SCRIPT = """\
{imports}
{definitions}
policy = {policy}

script = {script}

run = replay(script, policy)
for call in run.calls:
    print(f"step {{call.step}}: {{call.tokens}} tokens, {{call.cached}} cached")
print(f"{{run.stop_reason}}: {{run.tokens}} tokens, cost {{run.cost:.0f}}")
for loss in run.lost:
    print(f"{{loss.fact!r}} left at step {{loss.lost_at}}: {{loss.cause}}")
"""
_FAILING = f"\n\ndef {timed_out.__name__}(messages):\n    raise TimeoutError\n\n"


def as_script(scenario: RunScenario, task: int = 0) -> str:
    imports = Imports("replay")

    def text(value: str) -> str:
        start, size = without_filler(value), count_chars(value)
        if start == value or padded(start, size, count_chars) != value:
            return repr(value)
        imports.public.add("padded")
        return f"padded({start!r}, {size}, {imports.add(count_chars)})"

    policy = source_of(policy_of(scenario), imports)
    script = source_of(scenario.scripts[task], imports, text=text)
    is_failing = imports.others.pop(timed_out.__name__, None)  # The script defines its own.
    return _SCRIPT.format(
        imports=imports,
        definitions=_FAILING if is_failing else "",
        policy=policy,
        script=script,
    )
