DELAYS = [(0.95, 1500), (0.9, 750), (0.85, 300), (0.8, 50), (0, 0)]
OVER = {"hard": "refuse", "approval": "pause", "soft": "warn"}


def admit(tokens, budgets):
    share, mode = max(((b["used"] + tokens) / b["limit"], b["mode"]) for b in budgets)
    action = OVER[mode] if share > 1 else "warn" if share > 0.8 else "allow"
    return action, next(ms for at, ms in DELAYS if share >= at)
