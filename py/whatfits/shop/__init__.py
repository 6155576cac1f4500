"""A small furniture shop, its customers, and the support agent that the learner edits."""
