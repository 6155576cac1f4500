// Runs a worker where the browser itself forbids the network and the page's storage.
// A <meta> policy does not bind a worker that is loaded by URL, but a data: worker
// inherits the policy of the sandboxed frame that starts it.
import { distrustDownloads, download, inflate, type Progress } from "../assets.ts";
import { t } from "../settings.ts";
import { type Answer, type Delivery, scriptUrl } from "./protocol.ts";

/** Names of the site's files, by the form in which the worker takes them. */
interface Files {
  gzipped: string[];
  inflated?: string[];
  keepsInflated?: boolean;
}

interface Waiting {
  resolve(result: never): void;
  reject(error: Error): void;
  onPartial?(partial: never): void;
}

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

const kept = new Map<string, ArrayBuffer>();

/** The sandbox was ended on purpose. */
export class Stopped extends Error {}

export class Sandbox<Request extends { type: string }> {
  readonly #frame = document.createElement("iframe");
  readonly #requests = new MessageChannel();
  readonly #failures = new MessageChannel();
  readonly #waiting: Waiting[] = [];
  #ended: Error | undefined;
  /** Hears of an end that no call is waiting to hear of. */
  onIdleEnd: ((reason: Error) => void) | undefined;

  get hasEnded(): boolean {
    return this.#ended !== undefined;
  }

  /** Starts the worker in `source`, and waits for its answer to `first`, which may need `files`. */
  protected async boot(source: string, first: Request, files: Files, onProgress?: Progress) {
    if (!globalThis.WebAssembly || !globalThis.DecompressionStream) {
      throw new Error(t("runtime.unsupported"));
    }
    const receive = ({ data }: MessageEvent<Answer>) => {
      if ("error" in data) this.stop(new Error(t("runtime.crashed", { error: data.error })));
      else if ("partial" in data) this.#waiting[0]?.onPartial?.(data.partial as never);
      else this.#waiting.shift()?.resolve(data.result as never);
    };
    this.#requests.port1.onmessage = receive;
    this.#failures.port1.onmessage = receive;

    this.#startWorker(source);
    // The port holds these until the worker exists, and the worker starts on the first to come.
    const booted = this.ask(first);
    let limit: ReturnType<typeof setTimeout> | undefined;
    const delivered = this.deliver(files, onProgress).then(() => {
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

  protected async deliver(files: Files, onProgress?: Progress): Promise<void> {
    const { gzipped, inflated = [], keepsInflated } = files;
    const post = async (name: string, packed: ArrayBuffer) => {
      if (!inflated.includes(name)) return this.handOver(name, packed, true);
      const bytes = kept.get(name) ?? (await inflate(name, packed));
      if (keepsInflated) kept.set(name, bytes);
      this.handOver(name, bytes, keepsInflated);
    };
    try {
      await download([...gzipped, ...inflated], post, onProgress);
    } catch (error) {
      distrustDownloads();
      throw error;
    }
  }

  /** Unless they are copied, the bytes are gone from the page afterwards. */
  protected handOver(name: string, bytes: ArrayBuffer, isCopied = false): void {
    const delivery: Delivery = { type: "file", name, bytes };
    this.#requests.port1.postMessage(delivery, isCopied ? [] : [bytes]);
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

  protected ask<T, Partial = never>(
    request: Request,
    onPartial?: (partial: Partial) => void,
  ): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      this.#waiting.push({ resolve, reject, onPartial });
      this.#requests.port1.postMessage(request);
    });
  }

  #startWorker(source: string): void {
    const frame = this.#frame;
    frame.hidden = true;
    frame.sandbox.add("allow-scripts");
    frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">
      <script src="${scriptUrl(RELAY)}"></script>`;
    const ports = [this.#requests.port2, this.#failures.port2];
    frame.onload = () => frame.contentWindow?.postMessage(scriptUrl(source), "*", ports);
    document.body.append(frame);
  }
}
