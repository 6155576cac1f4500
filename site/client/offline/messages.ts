/** What the service worker tells the pages while it saves a release. */
export type Report =
  | { type: "progress"; done: number; total: number }
  | { type: "failed"; cause: "download" | "changed" | "full"; file: string };
