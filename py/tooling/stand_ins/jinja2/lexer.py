"""Templates arrive compiled, so Jinja needs no lexer."""

Lexer = TokenStream = get_lexer = None
