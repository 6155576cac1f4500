def estimate(text):
    # Good for English, and for little else.
    return (len(text) + 3) // 4
