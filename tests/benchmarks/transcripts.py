"""fit_transcript beside LangChain's trim_messages, on any folder of transcripts.

PYTHONPATH=py python -m tests.benchmarks.transcripts [FOLDER]
"""

import gettext
import json
import sys
import time
import tracemalloc
from functools import partial
from pathlib import Path
from statistics import median

from langchain_core.messages import convert_to_openai_messages, trim_messages
from langchain_core.messages.utils import count_tokens_approximately
from tests.benchmarks import coding_runs, hook_loops, surviving_ids
from tests.benchmarks.report import report
from tests.support import exact_counter
from tests.transcripts.vendors import chat_faults, faults, messages_of
from tests.transcripts.writers import chat, shop

from whatfits import (
    ContextOverflowError,
    TranscriptError,
    count_by_script,
    count_chars,
    fit_transcript,
    load_transcript,
)
from whatfits.transcripts.fitting.key_facts import forget_facts

SAMPLES = Path(__file__).parents[2] / "site" / "presets" / "transcripts"
LEAST_SURVIVING = {0.5: 97, 0.35: 85, 0.25: None}
LEAST_IN_CODING_RUNS = {0.5: 95, 0.35: 92, 0.2: 82}
LOOP_WINDOW = 12_000


def size(data, counter=count_by_script):
    return fit_transcript(data, 10**9, counter=counter).used_tokens


def ours(data, window, stable=False):
    try:
        return fit_transcript(data, window, stable=stable).data
    except ContextOverflowError:
        return []  # Every id counts as lost.


def trimmers():
    """By name: a function from dicts and a budget to dicts, and its way of counting."""
    found, count = {"whatfits": (ours, size)}, count_tokens_approximately

    def theirs(messages, window, start_on):
        options = {"token_counter": count, "include_system": True, "start_on": start_on}
        return convert_to_openai_messages(trim_messages(messages, max_tokens=window, **options))

    found["LangChain, from a human turn"] = partial(theirs, start_on="human"), count
    found["LangChain, from anywhere"] = partial(theirs, start_on=None), count
    return found


def read_folder(folder):
    for file in sorted(folder.rglob("*.json*")):
        try:
            data = load_transcript(file.read_bytes()).data
            yield data, fit_transcript(data, 10**9)
        except TranscriptError as error:
            print(f"Skipped {file.name}: {error}")


def as_sent(data):
    """A reply's usage is not sent, and it counted a request that had more messages in it."""
    names = ("usage", "usage_metadata", "token_usage")
    return json.loads(
        json.dumps(data), object_hook=lambda o: {k: o[k] for k in o if k not in names}
    )


def validity(transcripts):
    fits = invalid = 0
    for data, whole in transcripts:
        for percent in range(5, 100, 5):
            window = max(1, whole.used_tokens * percent // 100)
            if fitted := ours(data, window):
                new = {*faults(whole.format, fitted, data)} - {*faults(whole.format, data, data)}
                fits, invalid = fits + 1, invalid + bool(new or size(as_sent(fitted)) > window)
    report("Invalid or over-budget requests", invalid, 0, f"of {fits} fits")


def survival(turns, trimmers):
    for share, least in LEAST_SURVIVING.items():
        for name, (trim, count) in trimmers.items():
            passed = invalid = 0
            for past, needed in turns:
                kept = trim(past, surviving_ids.budget(past, share, count))
                passed += all(each in surviving_ids.text_of(kept) for each in needed)
                invalid += bool(chat_faults(kept))
            limit = 100 - least if least and trim is ours else None
            detail = f"{passed} of {len(turns)} pass, {invalid} invalid"
            report(
                f"Ids lost at {share:.0%}, %: {name}",
                100 - 100 * passed / len(turns),
                limit,
                detail,
            )


def values_in_coding_runs(name, runs, stable=False):
    turns = [turn for messages in runs for turn in coding_runs.turns(messages, size)]
    for share, least in LEAST_IN_CODING_RUNS.items():
        kept = (ours(past, coding_runs.budget(past, share, size), stable) for past, _ in turns)
        failed = sum(
            bool(coding_runs.lost(k, needed)) for k, (_, needed) in zip(kept, turns, strict=True)
        )
        label = f"Turns that lose a value at {share:.0%}, %: {name}"
        report(
            label,
            100 * failed / len(turns),
            None if stable else 100 - least,
            f"{failed} of {len(turns)}",
        )


def bills(runs):
    def calls(trim):
        return [c for messages in runs for c in coding_runs.loop(messages, LOOP_WINDOW, trim, size)]

    uncut = coding_runs.bill(calls(lambda messages, window: messages))
    for name, stable in (("every call", False), ("stable", True)):
        made = calls(partial(ours, stable=stable))
        cached = sum(call[1] for call in made) / sum(call[0] for call in made)
        passed = [call[2] for call in made if call[2] is not None]
        detail = f"{cached:.0%} cached; {sum(passed)} of {len(passed)} turns keep their values"
        report(
            f"Bill / never cutting: {name}",
            coding_runs.bill(made) / uncut,
            0.8 if stable else None,
            detail,
        )


def race(*jobs, rounds=15):
    """The median processor seconds of each job, run in turn."""

    def seconds(job):
        forget_facts()  # Each run starts as a new process would.
        start = time.process_time()
        job()
        return time.process_time() - start

    return map(median, zip(*([*map(seconds, jobs)] for _ in range(rounds)), strict=True))


def speed(name, conversations, trimmers):
    def job(trim, count, share):
        work = [(each, surviving_ids.budget(each, share, count)) for each in conversations]
        return lambda: [trim(*each) for each in work]

    for share in (0.5, 0.35):
        mine, *theirs = race(*(job(*each, share) for each in trimmers.values()))
        if theirs:  # Against the quicker of its two ways.
            each = [1000 * seconds / len(conversations) for seconds in (mine, min(theirs))]
            detail = "{:.2f} ms against {:.2f} ms".format(*each)
            report(f"Time / LangChain's at {share:.0%}: {name}", mine / min(theirs), 1, detail)


def hooks(calls=60):
    """A loop's calls through each hook, with source files as results. No model is called."""
    files = sorted(Path(json.__file__).parents[1].glob("*.py"))
    texts = (text[3000:6000] for each in files if len(text := each.read_text("utf-8")) > 8000)
    rounds = [("tools", [(f"c{n}", {"n": n}, text)]) for n, text in enumerate(texts)][:calls]
    script = [("user", "Audit this code."), *rounds]
    jobs = hook_loops.jobs(script, LOOP_WINDOW)
    *mine, theirs = race(*jobs.values(), rounds=5)
    for name, seconds in zip(jobs, mine, strict=False):
        detail = f"{1000 * seconds / calls:.1f} ms a call against {1000 * theirs / calls:.1f} ms"
        report(f"Time / ContextEditingMiddleware's: {name}", seconds / theirs, 1, detail)


def growth():
    sizes = [chat(shop(orders)) for orders in (250, 2500)]
    small, large = race(*(partial(ours, data, LOOP_WINDOW, True) for data in sizes), rounds=5)
    detail = f"{large * 1000:.0f} ms against {small * 1000:.0f} ms"
    report("Time with stable, 10,000 messages / 1,000", large / small, 13, detail)
    jobs = [partial(ours, data, size(data) // 5) for data in sizes]
    small, large = race(*jobs, rounds=9)
    detail = f"{large * 1000:.0f} ms against {small * 1000:.0f} ms"
    report("Time, 10,000 messages / 1,000", large / small, 13, detail)
    peaks = []
    for job in jobs:
        tracemalloc.start()
        job()
        peaks.append(tracemalloc.get_traced_memory()[1] / 2**20)
        tracemalloc.stop()
    detail = "{1:.1f} MB against {0:.1f} MB".format(*peaks)
    report("Memory, 10,000 messages / 1,000", peaks[1] / peaks[0], 13, detail)


def _translations(language):
    """The system's own message catalogues: much text in many languages, by other people."""
    for file in sorted(Path("/usr/share/locale", language, "LC_MESSAGES").glob("[!i]*.mo")):
        with file.open("rb") as stream:
            try:
                text = "\n".join(gettext.GNUTranslations(stream)._catalog.values())
            except (ValueError, IndexError):  # A few have headers that Python cannot read.
                continue
        if exact_counter()(text[:50_000]) >= 500:
            yield [{"role": "user", "content": text[:50_000]}]


def estimate_error(transcripts):
    exact = exact_counter()
    corpora = {"these transcripts": [data for data, _ in transcripts]}
    languages = "zh_CN zh_TW ja ko ru uk sr el he ar hi th vi de fr es it pl tr fi"
    corpora |= {each: [*_translations(each)] for each in languages.split()}
    for name, requests in corpora.items():
        if requests:
            script, chars = (
                sorted(100 * size(each, counter) / size(each, exact) - 100 for each in requests)
                for counter in (count_by_script, count_chars)
            )
            detail = f"{script[0]:+.0f} to {script[-1]:+.0f} over {len(script)}"
            detail += f"; characters / 4: {median(chars):+.0f}"
            report(f"Estimate's median error, %: {name}", median(script), detail=detail)


def run(folder=SAMPLES):
    transcripts, rivals = [*read_folder(folder)], trimmers()
    # A data set of many conversations has keys such as "2:5", and is left out.
    transcripts = [
        (data, whole) for data, whole in transcripts if ":" not in whole.decisions[-1].key
    ]
    chats = [messages_of(data) for data, whole in transcripts if whole.format == "openai-chat"]
    logged = [messages for messages in chats if coding_runs.is_coding_run(messages)]
    chats = [messages for messages in chats if messages not in logged]
    turns = [turn for messages in chats for turn in surviving_ids.turns(messages)]
    print(f"{len(transcripts)} transcripts, {len(turns)} turns that need an id from earlier")
    validity(transcripts)
    if turns:
        survival(turns, {"whatfits, stable": (partial(ours, stable=True), size), **rivals})
        speed("those turns", [past for past, _ in turns], rivals)
    if chats:
        speed("whole conversations", chats, rivals)
        joined = chats[0][:1] + [each for messages in chats for each in messages[1:]]
        speed(f"all as one, {len(joined):,} messages", [json.loads(json.dumps(joined))], rivals)
    if logged:
        runs = [coding_runs.as_tool_calls(messages) for messages in logged]
        values_in_coding_runs("as tool calls", runs)
        values_in_coding_runs("as logged", logged)
        values_in_coding_runs("as tool calls, stable", runs, stable=True)
        bills(runs)
        speed("whole coding runs", runs, rivals)
        speed("each call of a coding run", [runs[0][:n] for n in range(4, len(runs[0]), 2)], rivals)
    hooks()
    growth()
    estimate_error(transcripts)


if __name__ == "__main__":
    run(*map(Path, sys.argv[1:2]))
