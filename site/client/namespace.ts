/** Courses can share an origin, so each has its own storage keys, caches and channel. */
export function namespace(root: string): string {
  return `whatfits:${new URL(root).pathname}:`;
}

/** The name under which a widget's scenario is stored. */
export function scenarioName(widget: string): string {
  return `scenario:${widget}`;
}
