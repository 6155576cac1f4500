ACTIONS = ["allow", "warn", "pause", "refuse"]
DELAYS = [(0.95, 1500), (0.9, 750), (0.85, 300), (0.8, 50)]


def admit(tokens, budgets):
    action, delay_ms = "allow", 0
    # 用每项预算检查这次调用。

    return action, delay_ms
