ACTIONS = ["allow", "warn", "pause", "refuse"]
DELAYS = [(0.95, 1500), (0.9, 750), (0.85, 300), (0.8, 50)]


def admit(tokens, budgets):
    action, delay_ms = "allow", 0
    # Ask each budget about this call.

    return action, delay_ms
