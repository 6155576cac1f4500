def report(log, budget):
    errors = {line.split()[2]: line for line in log if "INFO" not in line}
    return "\n".join(errors.values())
