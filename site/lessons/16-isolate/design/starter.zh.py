def report(log, budget):
    # 这样只报告了日志的开头。想个更好的办法。
    return "\n".join(log)[: 4 * budget]
