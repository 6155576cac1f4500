def estimate(text):
    plain = sum(char.isascii() for char in text)
    other = len(text) - plain
    return (plain + 3) // 4 + other + 5
