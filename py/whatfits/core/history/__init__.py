"""A long run outgrows its window. These keep its history within a budget."""
