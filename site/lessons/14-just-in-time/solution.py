def checkpoint(goal, steps):
    facts, completed, failed = [], [], []
    missing, evidence = [], []
    for step in steps:
        action, error = step["action"], step["error"]
        if error:
            failed.append(f"{action}: {error}")
        else:
            completed.append(action)
        if step["note"]:
            facts.append(step["note"])
        missing = step["missing"]
        for key in step["fetched"]:
            if key not in evidence:
                evidence.append(key)

    return {
        "goal": goal,
        "facts": facts,
        "completed": completed,
        "failed": failed,
        "missing": missing,
        "evidence": evidence,
    }
