def report(log, budget):
    # This reports only how the log begins. Do better.
    return "\n".join(log)[: 4 * budget]
