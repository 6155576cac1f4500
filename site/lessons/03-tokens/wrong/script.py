def estimate(text):
    return (len(text) + 3) // 4 + 5
