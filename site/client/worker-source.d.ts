declare module "worker-source" {
  /** The bundle of worker/main.ts, as text (see tooling/assets.py). */
  const source: string;
  export default source;
}
