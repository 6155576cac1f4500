def report(name, value, limit=None, detail="", least=None):
    verdict = "" if limit is None else f"{'met' if value <= limit else 'MISSED'} (at most {limit})"
    if least is not None:
        verdict = f"{'met' if value >= least else 'MISSED'} (at least {least})"
    print(f"{name:<56}{value:>8.2f}  {verdict:<22}{detail}", flush=True)


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]
