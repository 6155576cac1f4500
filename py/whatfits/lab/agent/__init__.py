"""The learner's agent, at /agent/."""
