"""What an agent adds to packing: tools, steps, a cache, sub-agents and spending."""
