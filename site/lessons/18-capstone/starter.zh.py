from dataclasses import replace

from whatfits import (
    count_chars,  # 文本 -> token 数
    keep_identifiers,  # 文本 -> 其中的 id 和路径
    rank_by_relevance,  # (文本, 条目) -> 最相关的在前
    stable_prefix,  # 条目 -> 字节，到最后一个工具为止
)


def cost(items):
    return sum(count_chars(i.content) for i in items)


def build_context(items, disabled, budget):
    def of(kind):
        return [i for i in items if i.kind == kind]

    start = of("instructions") + of("tools") + of("request")
    middle = of("evidence") + of("history")
    return start + middle + of("observation")


def test_spec(build, items, disabled, budget):
    sent = build(items, disabled, budget)
    assert any(i.kind == "instructions" for i in sent)


# 给另外四条不变量各写一个测试。
