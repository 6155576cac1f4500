"""Find the words in which a result says that it failed, so that shortening can quote them.

Nothing is diagnosed. Words that only mention a failure, in advice or in source code, are passed
over, because quoting them would make a success read as a failure.
"""

import re
from itertools import islice

from whatfits.core.text.identifiers import LONGEST

_IS = r"""\\?["']?\s*[:=]\s*\\?["']?"""
# Each begins with a whole word, so that a text is searched only for those whose word it has.
_SIGNS = (
    *("fail", "fails", "failed", "failure", "failures", "failing", "unsuccessful", "fatal"),
    *("denied", "refused", "rejected", "declined", "forbidden", "unauthorized", "unauthorised"),
    *("cannot", "unable", "couldn.t", "can.t", "didn.t", "doesn.t exist", "wasn.t", "won.t"),
    *("invalid", "illegal", "unsupported", "unrecognized", "malformed", "corrupt", "corrupted"),
    *("aborted", "aborting", "killed", "crashed", "panic", "panicked", "segmentation fault"),
    *("timeout", "timed out", "expired", "exceeded", "exhausted", "insufficient", "unreachable"),
    *("traceback", "err", "errno", "enoent", "eacces", "eperm", "enospc", "econnrefused"),
    *("econnreset", "etimedout", "unavailable", "conflict", "deadlock", "rolled back", "blocked"),
    *("could not", "did not", "went wrong", "gave up", "too many", "already exists", "reset by"),
    *("bad (request|gateway|credentials)", "rate limit(ed)?", "read.only file", "is full"),
    r"not (found|permitted|allowed|authori[sz]ed|exist|available|enough|supported|recognized|a git"
    r"|valid|defined|installed|be|been|successful|complete|completed|saved|sent|copied)",
    r"no (such|space left|route to|module named|permission)",
    r"out of (memory|space|disk|range|stock)",
    r"disk (is )?full",
    rf"returncode(>|{_IS})-?[1-9]\d*",
    rf"exitcode(>|{_IS}| )-?[1-9]\d*",
    rf"return_code(>|{_IS})-?[1-9]\d*",
    rf"exit([ _](code|status))?(>|{_IS}| )-?[1-9]\d*",
    r"exited with (exit )?(code |status )?-?[1-9]\d*",
    rf"status([ _]code)?({_IS}| )[45]\d\d",
    rf"statuscode{_IS}[45]\d\d",
    r"http(/[\d.]+)? [45]\d\d",
    rf"success{_IS}false",
    rf"ok{_IS}false",
    *("fehler", "fehlgeschlagen", "erreur", "impossible", "falha", "erro", "fallo", "errore"),
    *("abgelehnt", "verweigert", "gescheitert", "nicht gefunden", "rechazad[oa]", "denegad[oa]"),
    *("recusad[oa]", "negad[oa]", "rifiutat[oa]", "fallit[oa]", "introuvable", "mislukt"),
)
# A pattern that begins with its word is many times quicker than one that first looks behind.
_BY_WORD = {
    word.encode(): rf"{word}(?<![a-z]{word}){sign[len(word) :]}\b"
    for sign in _SIGNS
    for word in re.split("[^a-z]", sign)[:1]
}
_TO_WORDS = bytes(c if 97 <= c <= 122 else 32 for c in bytes(range(256)).lower())
_IN_A_WORD = ("error", "exception")  # As in KeyError.
_NOT_ASCII = (
    "失[败敗]|[错錯][误誤]|[出报][错錯]|[异異]常|[无無]法|不能|未能|[未不]成功|没有?成功|沒有?成功"
    "|拒[绝絕]|超[时時]|逾時|不存在|找不到|未找到|[没沒]有?(找到|[权權]限)|[无無](效|[权權])|不足"
    "|已[满滿]|中[止断斷]|崩[溃潰]|不允[许許]|不支持|不可用|[过過]期|故障|エラー|できません|されませんでした"
    "|見つかりません|실패|오류|ошибка|не удалось|échec|échou|falló|"
    "отклон[её]н|отказ|не найден|refusé|rejeté|ungültig|[❌✗✘]"
)
_DENIED_BEFORE = (
    r"(\b(no|0|zero|without|without any)|[没沒]有|[无無未]"
    r"|未[发發][现現生]|\b0 ?[个個条項项])\s*\Z"
)
_NOTHING = r"""null|none|false|0(?![\d.x])|\[\]|\{\}|(?<=")\\?"[,}]"""
_DENIED_AFTER = rf"\w*({_IS}|：\s*|\s(?=0))({_NOTHING})"
_ONLY_MENTIONED = (
    r"(?:\b(?:if|when|whenever|unless|in case of|should you|to avoid|to prevent)\b|如果|若)"
    r"[^,.;:，。]*\Z"
    r"|\A\W*(?:tip|hint|note|raise|except|catch|throw|assert|def|class|import|from|return)\b"
    r"|(?:^|\. )(?:tip|hint):|\A\s*(?:✓|✔|(?:--- )?pass\b|ok \d|=== run)"
)
# The word is part of the name of a test that passed, or of a setting.
_IN_A_NAME = r"[\w\[\]-]* (?:passed\b|\.\.\. ok\b|= \d)"
_MOST_SIGNS = 8
_RECOVERED = r"(?i)succe|\b(done|passed|ok|completed?|finished)\b|成功|完成"
_BEFORE, _AFTER = 50, 70
"""How many characters are quoted around the sign."""


def _tells_of_a_failure(lower: str, start: int, end: int) -> bool:
    is_denied = re.search(_DENIED_BEFORE, lower[max(0, start - 16) : start])
    if is_denied or re.match(_DENIED_AFTER, lower[end : end + 24]):
        return False
    before = re.split(r"\n|\\n", lower[max(0, start - 100) : start])[-1]
    after = re.split(r"\n|\\n", lower[end : end + 100])[0]
    return not (re.search(_ONLY_MENTIONED, before) or re.match(_IN_A_NAME, after))


def _last_sign(text: str) -> int | None:
    words = text.encode(errors="replace").translate(_TO_WORDS)
    patterns = [_BY_WORD[word] for word in _BY_WORD.keys() & words.split()]
    patterns += [word for word in _IN_A_WORD if word.encode() in words]
    patterns += [] if text.isascii() else [_NOT_ASCII]
    if not patterns:
        return None
    lower = text.lower()
    signs = sorted(found.span() for each in patterns for found in re.finditer(each, lower))
    real = (sign for sign in reversed(signs) if _tells_of_a_failure(lower, *sign))
    latest = [start for start, _ in islice(real, _MOST_SIGNS)]
    # "ERROR: the table is locked" says more than a later "see the page on errors".
    headings = (at for at in latest if re.match(r"\w+(!|:\s)", lower[at : at + 20]))
    at = next(headings, latest[0] if latest else None)
    return None if at is None else min(at, len(text) - 1)


def _line_around(text: str, at: int) -> str:
    before = re.split(r"\n|\\n", text[max(0, at - LONGEST) : at])[-1]
    after = re.split(r"\n|\\n", text[at : at + LONGEST])[0]
    if len(before) > _BEFORE:
        before = re.sub(r"(?a)\A[!-~]{0,20}\s", "", before[-_BEFORE:])
    if len(after) > _AFTER:
        after = re.sub(r"(?a)\s[!-~]{0,20}\Z", "", after[:_AFTER])
    # In a text that was shortened before, the mark is no part of the quotation.
    return re.sub(r"\A\[(?:[:,][^]]*)?\]", "", before + after).strip()


def find_failure(text: str) -> str:
    """Return the last line that tells of a failure, and any later line that tells of success."""
    if (at := _last_sign(text)) is None:
        return ""
    failure = _line_around(text, at)
    start = max(at, len(text) - LONGEST)
    later = [start + found.start() for found in re.finditer(_RECOVERED, text[start:])]
    if later and "\n" in text[at : later[-1]]:
        return f"{failure} … {_line_around(text, later[-1])}"
    return failure
