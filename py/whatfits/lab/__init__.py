"""What a widget does. The same code draws it at build time and runs it in the browser."""
