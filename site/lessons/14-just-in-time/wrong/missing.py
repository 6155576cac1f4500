def checkpoint(goal, steps):
    return {
        "goal": goal,
        "facts": [s["note"] for s in steps if s["note"]],
        "completed": [s["action"] for s in steps if not s["error"]],
        "failed": [f"{s['action']}: {s['error']}" for s in steps if s["error"]],
        "missing": [question for s in steps for question in s["missing"]],
        "evidence": list(dict.fromkeys(key for s in steps for key in s["fetched"])),
    }
