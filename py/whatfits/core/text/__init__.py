"""Look inside a text, for a fact or an id, and make it shorter without a model."""
