def report(log, budget):
    return "\n".join(line for line in log if "ERROR" in line)
