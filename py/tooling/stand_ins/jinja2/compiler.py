"""Templates arrive compiled, so Jinja needs no compiler."""

CodeGenerator = generate = None
