def report(name, value, limit=None, detail=""):
    verdict = "" if limit is None else f"{'met' if value <= limit else 'MISSED'} (at most {limit})"
    print(f"{name:<56}{value:>8.2f}  {verdict:<22}{detail}", flush=True)


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]
