def checkpoint(goal, steps):
    facts, completed, failed = [], [], []
    missing, evidence = [], []
    for step in steps:
        completed.append(step["action"])
        # Fill in the other four lists.

    return {
        "goal": goal,
        "facts": facts,
        "completed": completed,
        "failed": failed,
        "missing": missing,
        "evidence": evidence,
    }
