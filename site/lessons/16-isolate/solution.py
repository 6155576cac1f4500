ACTIONS = ["allow", "warn", "pause", "refuse"]
DELAYS = [(0.95, 1500), (0.9, 750), (0.85, 300), (0.8, 50)]
OVER = {"hard": "refuse", "approval": "pause", "soft": "warn"}


def admit(tokens, budgets):
    actions, highest = ["allow"], 0
    for budget in budgets:
        share = (budget["used"] + tokens) / budget["limit"]
        highest = max(highest, share)
        if share > 1:
            actions.append(OVER[budget["mode"]])
        elif share > 0.8:
            actions.append("warn")

    delays = [ms for least, ms in DELAYS if highest >= least]
    action = max(actions, key=ACTIONS.index)
    return action, max(delays, default=0)
