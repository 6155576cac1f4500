from collections import Counter


def shape(line):
    return "".join(c for c in line if not c.isdigit())


def report(log, budget):
    times = Counter(shape(line) for line in log)
    kept = {}
    for line in log:
        if "INFO" not in line or times[shape(line)] == 1:
            kept.setdefault(shape(line), line)
    return "\n".join(kept.values())[: 4 * budget]
