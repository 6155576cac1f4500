def build_context(items, disabled, budget):
    kinds = ["instructions", "tools", "request", "observation"]
    sent = [item for item in items if item.kind in kinds and item.tool not in disabled]
    return sorted(sent, key=lambda item: (kinds.index(item.kind), item.key))
