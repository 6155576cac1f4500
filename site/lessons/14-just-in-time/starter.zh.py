def checkpoint(goal, steps):
    facts, completed, failed = [], [], []
    missing, evidence = [], []
    for step in steps:
        completed.append(step["action"])
        # 填好另外四个列表。

    return {
        "goal": goal,
        "facts": facts,
        "completed": completed,
        "failed": failed,
        "missing": missing,
        "evidence": evidence,
    }
