from collections import Counter


def shape(line):
    return "".join(c for c in line if not c.isdigit())


def report(log, budget):
    times = Counter(shape(line) for line in log)
    return "\n".join(line for line in log if times[shape(line)] == 1)
