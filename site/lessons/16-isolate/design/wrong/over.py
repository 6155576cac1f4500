def report(log, budget):
    return "\n".join(line for line in log if "INFO" not in line)
