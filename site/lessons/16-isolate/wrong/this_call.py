DELAYS = [(0.95, 1500), (0.9, 750), (0.85, 300), (0.8, 50), (0, 0)]


def admit(tokens, budgets):
    highest = max(each["used"] / each["limit"] for each in budgets)
    over = {each["mode"] for each in budgets if each["used"] > each["limit"]}
    action = "refuse" if "hard" in over else "pause" if "approval" in over else "warn"
    return action if highest > 0.8 else "allow", next(ms for at, ms in DELAYS if highest >= at)
