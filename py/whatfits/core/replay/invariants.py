"""What must hold of every prompt, whatever the policy. Use these in your own tests."""

from collections.abc import Collection, Sequence

from whatfits.core.counters import Counter, count_by_script
from whatfits.core.items import ContextItem
from whatfits.core.render import render_items

INVARIANTS = ("spec", "observation", "disabled_tool", "budget", "prefix")


def broken_invariants(
    prompt_items: Sequence[ContextItem],
    *,
    spec: str,
    observation: str,
    disabled: Collection[str],
    budget: int,
    counter: Counter = count_by_script,
) -> list[str]:
    """Of the four that one call can break. For the fifth, compare `stable_prefix` across calls."""
    if isinstance(disabled, str):
        raise TypeError(f"disabled is a collection of names: write ({disabled!r},)")
    texts = [item.content for item in prompt_items]
    holds = {
        "spec": any(spec in text for text in texts),
        "observation": any(observation in text for text in texts),
        "disabled_tool": not any(item.tool in disabled for item in prompt_items if item.tool),
        "budget": sum(map(counter, texts)) <= budget,
    }
    return [name for name, is_held in holds.items() if not is_held]


def stable_prefix(prompt_items: Sequence[ContextItem]) -> bytes:
    """The prompt up to the end of its instructions and tools: what a cache shares between tasks."""
    ends = [n for n, item in enumerate(prompt_items, 1) if item.kind in ("instructions", "tools")]
    return render_items(prompt_items[: max(ends, default=0)]).encode(errors="surrogatepass")
