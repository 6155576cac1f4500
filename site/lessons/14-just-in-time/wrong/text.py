def checkpoint(goal, steps):
    return {
        "goal": goal,
        "facts": [s["note"] for s in steps if s["note"]],
        "completed": [s["action"] for s in steps if not s["error"]],
        "failed": [f"{s['action']}: {s['error']}" for s in steps if s["error"]],
        "missing": steps[-1]["missing"],
        "evidence": [s["text"] for s in steps],
    }
