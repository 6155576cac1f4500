def estimate(text):
    plain = sum(char.isascii() for char in text)
    return (plain + 3) // 4 + len(text) - plain
