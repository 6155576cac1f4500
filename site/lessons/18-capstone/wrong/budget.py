def build_context(items, disabled, budget):
    return [item for item in items if item.tool not in disabled]
