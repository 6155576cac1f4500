// Runs Python where the browser itself forbids the network and the page's storage.
// A <meta> policy does not bind a worker that is loaded by URL, but a data: worker
// inherits the policy of the sandboxed frame that starts it.
import workerSource from "worker-source";
import { distrustDownloads, download, inflate, type Progress } from "./assets.ts";
import { type Answer, type Delivery, type Request, type Runtime, scriptUrl } from "./protocol.ts";
import { t } from "./settings.ts";

export const DRAWING: Runtime = {
  library: "python.zip",
  snapshot: "python.memory",
  module: "whatfits.lab.worker",
};
export const EXERCISES: Runtime = {
  library: "python-whole.zip",
  module: "whatfits.lab.exercise.worker",
  memoryLimit: 512 * 2 ** 20,
};

const PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"];
const BOOT_LIMIT_MS = 120_000;
const POLICY = "default-src 'none'; script-src 'wasm-unsafe-eval' blob: data:; worker-src data:";
const RELAY = `onmessage = ({ source, data, ports: [requests, failures] }) => {
  if (source !== parent) return;
  const worker = new Worker(data, { type: "module" });
  worker.onerror = (event) => {
    event.preventDefault();
    failures.postMessage({ error: event.message || "worker error" });
  };
  worker.postMessage(null, [requests]);
};`;

/** The sandbox was ended on purpose. */
export class Stopped extends Error {}

export class Sandbox {
  readonly #frame = document.createElement("iframe");
  readonly #requests = new MessageChannel();
  readonly #failures = new MessageChannel();
  readonly #waiting: { resolve(result: string): void; reject(error: Error): void }[] = [];
  #ended: Error | undefined;
  /** Hears of an end that no call is waiting to hear of. */
  onIdleEnd: ((reason: Error) => void) | undefined;

  get hasEnded(): boolean {
    return this.#ended !== undefined;
  }

  async start(runtime: Runtime, onProgress?: Progress): Promise<void> {
    if (!globalThis.WebAssembly || !globalThis.DecompressionStream) {
      throw new Error(t("runtime.unsupported"));
    }
    const receive = ({ data }: MessageEvent<Answer>) => {
      if ("error" in data) this.stop(new Error(t("runtime.crashed", { error: data.error })));
      else this.#waiting.shift()?.resolve(data.result);
    };
    this.#requests.port1.onmessage = receive;
    this.#failures.port1.onmessage = receive;

    this.#startWorker();
    // The port holds these until the worker exists, and the worker starts on the first to come.
    const booted = this.#ask({ type: "boot", ...runtime });
    let limit: ReturnType<typeof setTimeout> | undefined;
    const files = [...PYODIDE, runtime.library].concat(runtime.snapshot ?? []);
    const delivered = this.#deliver(files, onProgress, runtime.snapshot).then(() => {
      limit = setTimeout(() => this.stop(new Error(t("runtime.no_answer"))), BOOT_LIMIT_MS);
    });
    try {
      await Promise.all([booted, delivered]);
    } catch (error) {
      if (!(error instanceof Stopped)) distrustDownloads();
      throw error;
    } finally {
      clearTimeout(limit);
    }
  }

  async loadTokenizers(names: string[], onProgress?: Progress): Promise<void> {
    try {
      await this.#deliver(
        names.map((name) => `${name}.js`),
        onProgress,
      );
    } catch (error) {
      distrustDownloads();
      throw error;
    }
    for (const name of names) await this.#ask({ type: "tokenizer", name });
  }

  #deliver(names: string[], onProgress?: Progress, snapshot?: string): Promise<void> {
    const post = async (name: string, packed: ArrayBuffer) => {
      // Starting is bound by the worker's one thread, so this one takes a share of the inflating.
      const bytes = name === snapshot ? await inflate(name, packed) : packed;
      const delivery: Delivery = { type: "file", name, bytes };
      this.#requests.port1.postMessage(delivery, bytes === packed ? [] : [bytes]);
    };
    return download(names, post, onProgress);
  }

  async call<T>(message: unknown): Promise<T> {
    return JSON.parse(await this.#ask({ type: "call", message: JSON.stringify(message) }));
  }

  /** Removing the frame ends its worker, whatever that is doing. */
  stop(reason: Error = new Stopped()): void {
    if (this.#ended) return;
    this.#ended = reason;
    if (!this.#waiting.length) this.onIdleEnd?.(reason);
    this.#frame.remove();
    this.#requests.port1.close();
    this.#failures.port1.close();
    for (const { reject } of this.#waiting.splice(0)) reject(reason);
  }

  #ask(request: Request): Promise<string> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      this.#waiting.push({ resolve, reject });
      this.#requests.port1.postMessage(request);
    });
  }

  #startWorker(): void {
    const frame = this.#frame;
    frame.hidden = true;
    frame.sandbox.add("allow-scripts");
    frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">
      <script src="${scriptUrl(RELAY)}"></script>`;
    const ports = [this.#requests.port2, this.#failures.port2];
    frame.onload = () => frame.contentWindow?.postMessage(scriptUrl(workerSource), "*", ports);
    document.body.append(frame);
  }
}
