def estimate(text):
    # 估英文还行，估别的就不准了。
    return (len(text) + 3) // 4
