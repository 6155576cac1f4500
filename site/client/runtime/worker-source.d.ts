declare module "worker-source/*" {
  /** For NAME.txt, the bundle of runtime/NAME/worker.ts as text (see tooling/assets.py). */
  const source: string;
  export default source;
}
