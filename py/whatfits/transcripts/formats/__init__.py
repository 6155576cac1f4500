"""One module for each vendor or log. `registry.py` lists them."""
