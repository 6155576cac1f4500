"""The English for everything that the library names by a code: reasons, findings and problems.

The site takes its English for them from here too. The translations, and the rest of the interface,
are in site/locales/.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple


class Words(NamedTuple):
    text: str
    on_page: str = ""
    """Where the page says it otherwise, having less room or showing the numbers beside it."""


class FindingWords(NamedTuple):
    text: str
    title: str
    on_page: str
    on_page_for_one: str = ""


REASONS: Mapping[str, Words] = {
    "required": Words("required, so costed first", "counted first"),
    "fits": Words("fits, {left} left"),
    "too_big": Words("needs {cost}, only {left} left"),
    "after_cutoff": Words(
        "ranked below {detail}, where selection stopped", "selection stopped at {detail}"
    ),
    "no_room": Words("the required items leave no room", "required items leave no room"),
    "rendered_over": Words(
        "fits by itself, but the joined prompt counts over the budget",
        "the joined prompt counts over",
    ),
    "shortened": Words("shortened from {detail} to {cost}", "shortened from {detail}"),
    "truncated": Words("lies past the cut"),
    "duplicate": Words("says the same as {detail}", "same text as {detail}"),
    "expired": Words("expired at {detail}", "has expired"),
    "superseded": Words("superseded by {detail}", "replaced by {detail}"),
    "not_relevant": Words(
        "ranked {detail} by relevance, below the cap", "number {detail} by relevance"
    ),
    "over_section": Words("over the budget of the {detail} section", "over the {detail} budget"),
    "weak_evidence": Words(
        "the weakest evidence, given up to make room", "weak evidence gives way"
    ),
    "not_cleared": Words(
        "is {detail}, and this step is not cleared for that", "{detail}: not cleared"
    ),
    "untrusted": Words("is from {detail}, which is left out", "its source is left out"),
    "not_retrieved": Words("has no chunk among the best matches", "no chunk was found in it"),
    "too_old": Words("is a memory of age {detail}, which is too old", "too old"),
    "unsure": Words("is a memory with a confidence of only {detail}", "not sure enough"),
    "tool_disabled": Words("belongs to {detail}, which is disabled", "{detail} is disabled"),
    "other_step": Words("is not for the {detail} step", "not for {detail}"),
    "oldest": Words("among the oldest messages, which were dropped", "among the oldest"),
    "summarised": Words("replaced by a summary", "replaced by the summary"),
    "summary_full": Words(
        "an earlier summary, replaced by a new one of limited size", "replaced by a new summary"
    ),
    "cleared": Words("cleared, and replaced by a pointer", "replaced by a pointer"),
    "chosen": Words("chosen by build_context", "chosen by your function"),
    "left_out": Words("left out by build_context", "left out by your function"),
}
"""Why an item was kept or dropped."""

MESSAGE_REASONS: Mapping[str, Words] = {
    "instructions": Words("instructions are required", "instructions"),
    "tools": Words("tool definitions are required", "tool definitions"),
    "first_task": Words("the first task is required", "the first task"),
    "latest_user": Words("the latest user message is required", "the latest user message"),
    "summary": Words(
        "a summary of what came before is required", "the summary of what came before"
    ),
    "pinned": Words("pinned", "you pinned it"),
    "latest_round": Words("the latest round stays", "the latest round"),
    "kept_tool": Words("holds a result of a tool in keep_tools", "its tool’s results are kept"),
    "partner": Words("stays with message {detail}", "stays with #{detail}"),
    "fits": Words("fits"),
    "not_sent": Words("not sent to the model, so it costs nothing", "not part of the request"),
    "duplicate": Words(
        "says the same as message {detail}, so a mark replaces it", "same text as #{detail}"
    ),
    "shortened": Words(
        "shortened from {before} to {cost}, keeping ids, numbers, paths and URLs",
        "keeps its ids and numbers",
    ),
    "image": Words(
        "a mark replaces an image or a file, so {before} became {cost}",
        "a mark replaces an image or a file",
    ),
    "thinking": Words(
        "loses its signed thinking, which a vendor refuses after an earlier edit",
        "its signed thinking is taken out",
    ),
    "thinned": Words(
        "shortened from {before} to {cost}, with room for only some of its ids",
        "room for only some of its ids",
    ),
    "carries": Words(
        "carries the ids of removed text, so {before} became {cost}", "carries ids of removed text"
    ),
    "cut": Words(
        "has to stay but is too big, so cut from {before} to {cost}", "has to stay, but is too big"
    ),
    "oldest": Words("dropped with the oldest rounds", "among the oldest"),
    "oversized": Words(
        "dropped, because its round is too big and cannot shrink", "too big, and cannot shrink"
    ),
    "user_cut": Words(
        "the user's words do not all fit, so cut from {before} to {cost}",
        "the user’s words do not all fit",
    ),
    "user_dropped": Words(
        "dropped, because the user's words do not all fit", "the user’s words do not all fit"
    ),
    "no_room": Words("the required messages leave no room", "required messages leave no room"),
}
"""The same for a transcript's message."""

FINDINGS: Mapping[str, FindingWords] = {
    "result_without_call": FindingWords(
        "the input is already invalid: message {index} is a tool result without its call",
        "A result without its call",
        "#{index} answers a call that is not there, so a vendor would refuse the transcript as it"
        " came.",
    ),
    "call_without_result": FindingWords(
        "the input is already invalid: message {index} calls {name} and gets no result",
        "A call without its result",
        "#{index} calls {name} and gets no answer, so a vendor would refuse the transcript as it "
        "came.",
    ),
    "ends_on_call": FindingWords(
        "it ends on a call to {name}, in message {index}. Add the result before sending it again",
        "It ends on a call",
        "#{index} calls {name}, and the transcript ends there. A finished log often does. To send "
        "it again, add the result first.",
    ),
    "late_result": FindingWords(
        "the input is already invalid: the tool result in message {index} does not come right "
        "after its call",
        "A result out of place",
        "#{index} does not come right after its call, so a vendor may refuse the transcript as it"
        " came.",
    ),
    "unknown_role": FindingWords(
        "message {index} has the role “{role}”, which no vendor takes",
        "An unknown role",
        "#{index} has the role “{role}”, which no vendor takes.",
    ),
    "role_case": FindingWords(
        "message {index} spells its role “{role}”, and vendors take only lower case",
        "A role in capitals",
        "#{index} spells its role “{role}”. It is left so, but vendors take only lower case.",
    ),
    "thinking_invalidated": FindingWords(
        "something before the signed thinking in message {index} has changed, and the newest "
        "Anthropic models refuse that",
        "A change before signed thinking",
        "This fit changes something before the thinking in #{index}. The newest Anthropic models "
        "refuse that.",
    ),
    "uncounted": FindingWords(
        "message {index} holds encrypted, attached or linked data, whose cost is only estimated",
        "Data whose size is hidden",
        "#{index} holds encrypted, attached or linked data. The vendor charges for it, and its "
        "cost can only be estimated from here.",
    ),
    "stored_context": FindingWords(
        "“{name}” brings in text that the vendor holds, whose cost cannot be seen",
        "Text that the vendor holds",
        "“{name}” brings in text that is not in this request, so its cost cannot be seen.",
    ),
    "user_words_lost": FindingWords(
        "the user's own words do not all fit, even with everything else at its least, so message "
        "{index} is cut or dropped",
        "Some of the user’s words are lost",
        "The user’s messages do not all fit, even with everything else at its least, so #{index} "
        "is cut or dropped. Make WINDOW larger to keep it.",
    ),
    "taken_for_output": FindingWords(
        "message {index} has the user's role, but seems to answer a call that the model wrote as "
        "text, so it is cut like a result. If a person wrote it, pin it",
        "Taken for a tool’s output",
        "#{index} has the user’s role, but seems to answer a call that the model wrote as text, so "
        "it is cut like a result. If a person wrote it, pin it.",
    ),
    "unknown_text": FindingWords(
        "message {index} has text under “{name}”, a field that this format does not have. It is "
        "counted, but never shortened",
        "Text in an unknown field",
        "#{index} has text under “{name}”, a field that this format does not have. It is counted, "
        "but never shortened.",
    ),
    "unknown_field": FindingWords(
        "the request has text under “{name}”, a field that this format does not have. It is "
        "counted, and stays",
        "Text in an unknown field",
        "The request has text under “{name}”, a field that this format does not have. It is "
        "counted, and stays.",
    ),
    "vendor_count": FindingWords(
        "the recording says that a request took {tokens} tokens, where we count {cost}",
        "The recording has another count",
        "It says that a request took {amount}, where this page counts {cost}. A log often leaves "
        "out the instructions and the tools, and vendors’ tokenizers differ.",
    ),
    "repeated": FindingWords(
        "message {index} repeats message {other}. The copies cost {tokens} tokens",
        "Repeated content",
        "#{other} is repeated {n} times, first in #{index}. The copies cost {amount} in every "
        "call.",
        "#{index} repeats #{other}, and costs {amount} in every call.",
    ),
    "huge_result": FindingWords(
        "the tool result in message {index} takes {tokens} tokens, {percent}% of the request",
        "A huge tool result",
        "Its text, in #{index}, takes {amount}, {percent}% of the request. Have the tool return "
        "less, and fetch the rest when it is needed.",
    ),
    "unused_tools": FindingWords(
        "tools that are never called cost {tokens} tokens in every call: {names}",
        "Tools never called",
        "They cost {amount} in every call: {names}.",
    ),
    "timestamp": FindingWords(
        "the instructions or tools hold a timestamp, “{text}”. If it changes between calls, "
        "nothing after it can be cached",
        "A timestamp in the prefix",
        "“{text}” comes before the conversation. If it changes between calls, nothing after it "
        "can be cached.",
    ),
}
"""What is worth knowing about a transcript."""

PROBLEMS: Mapping[str, Words] = {
    "too_big": Words(
        "it is over the limit of {megabytes} MB", "This is over the limit of {megabytes} MB."
    ),
    "too_deep": Words("the JSON is nested more than {most} levels deep"),
    "encoding": Words(
        "it is not UTF-8 or UTF-16 text. Save it as UTF-8",
        "It is not UTF-8 text. Save it as UTF-8.",
    ),
    "empty_file": Words("it is empty"),
    "not_json": Words("the JSON is broken or cut off at line {line}, column {column}"),
    "cut_line": Words("line {line} of the JSON Lines is cut off or broken, at column {column}"),
    "cut_character": Words("line {line} is cut off in the middle of a character"),
    "image_file": Words("it is an image. A transcript is the text of a conversation, as JSON"),
    "other_file": Words("it is a {kind} file. A transcript is the text of a conversation, as JSON"),
    "empty_list": Words("the list of messages is empty"),
    "error_body": Words("it is an error that an API sent back, not a request. It says “{said}”"),
    "error_line": Words(
        "line {line} is an error that an API sent back, not a message. It says “{said}”"
    ),
    "python_too_big": Words(
        "printed Python is limited to {megabytes} MB and to {tokens} values and signs. "
        "Save it as JSON, with json.dump"
    ),
    "unknown_format": Words(
        "it is in no format that can be read, since none of its records has “{field}”. "
        "These are read: {formats}"
    ),
    "repeated_name": Words("“{name}” is given twice in one object"),
    "lost_start": Words("the JSON has lost its start: it closes a bracket that it never opens"),
    "odd_number": Words("the number {number} could not be written back as it is"),
    "not_python": Words("the Python is broken or cut off at line {line}"),
    "not_a_literal": Words(
        "line {line} has code where data should be. Use what print(messages) writes"
    ),
    "no_curl_body": Words("the curl command has no JSON in quotes after -d or --data"),
    "broken_zip": Words("the zip file is broken, cut off or locked"),
    "not_an_export": Words("the zip file has no conversations.json with a conversation in it"),
    "export_too_big": Words(
        "the conversations in the zip file are over the limit of {megabytes} MB. If it has "
        "several conversations files, unzip it and open one"
    ),
    "plain_text": Words("it is not JSON: line {line} does not start with [ or {{"),
    "not_parsed": Words(
        "a transcript is a list or a dict, not {type}. Use load_transcript on a file",
        "A transcript is a JSON list or object.",
    ),
    "no_messages": Words(
        "no messages were found. They should be a list, by itself or under one of: {names}"
    ),
    "not_a_message": Words(
        "message {index} is not an object with “{field}”",
        "Message {index}, counting from 0, is not an object with “{field}”.",
    ),
    "no_such_message": Words("there is no message {index} to pin"),
    "pin_in_many": Words("pins need one conversation, and this holds {n}"),
}
"""Why a file cannot be read. The page makes a sentence of each."""


def reason_for(cause: str, cost: int, left: int, detail: str) -> str:
    if cause not in REASONS:  # It comes from a rule of the caller's own.
        return f"{cause}: {detail}" if detail else cause
    return REASONS[cause].text.format(cost=cost, left=left, detail=detail)


def fill(template: str, values: Mapping[str, object]) -> str:
    """Amounts get thousands separators. Positions do not, so that they can be searched for."""
    amounts = {name: f"{values[name]:,}" for name in ("before", "cost", "tokens") if name in values}
    return " ".join(template.format_map({**values, **amounts}).splitlines())


def page_messages() -> Iterator[tuple[str, str]]:
    """Under the names that the translations use."""
    for prefix, reasons in (("why", REASONS), ("transcript.why", MESSAGE_REASONS)):
        for cause, words in reasons.items():
            yield f"{prefix}.{cause}", words.on_page or words.text
    for code, finding in FINDINGS.items():
        yield f"transcript.finding.{code}.title", finding.title
        yield f"transcript.finding.{code}.text", finding.on_page
        if finding.on_page_for_one:
            yield f"transcript.finding.{code}.text.one", finding.on_page_for_one
    for code, (text, on_page) in PROBLEMS.items():
        if code not in ("plain_text", "no_such_message", "pin_in_many"):  # No page can meet these.
            yield f"problem.{code}", on_page or f"{text[0].upper()}{text[1:]}."
