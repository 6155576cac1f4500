// WebKit ends a worker only while it runs JavaScript, which a long call into C never does. So there,
// every WebAssembly function gets a prologue: count this call, and on each 65,536th ask the time.
// The bytes are those of https://webassembly.github.io/spec/core/binary/.

const SECTION = { imports: 2, globals: 6, code: 10 };
const IMPORT = { function: 0, table: 1, memory: 2, global: 3 };
const CLOCK = "emscripten_get_now";
const COUNTER = [0x7f, 1, 0x41, 0, 0x0b]; // A mutable i32 that starts at 0.

function leb128(value: number): number[] {
  return value < 128 ? [value] : [(value & 127) | 128, ...leb128(value >>> 7)];
}

class Reader {
  at = 0;
  constructor(readonly bytes: Uint8Array) {}

  number(): number {
    const byte = this.bytes[this.at++] ?? 0;
    return byte < 128 ? byte : byte - 128 + 128 * this.number();
  }

  sized(): Uint8Array {
    const size = this.number();
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }

  rest(): Uint8Array {
    return this.bytes.subarray(this.at);
  }
}

function joined(parts: ArrayLike<number>[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((at, part) => {
    whole.set(part, at);
    return at + part.length;
  }, 0);
  return whole;
}

/** The clock's number among the functions, and how many globals are imported. */
function readImports(section: Reader): { clock: number; globals: number } {
  const functions: string[] = [];
  let globals = 0;
  for (let left = section.number(); left > 0; left--) {
    section.sized();
    const [name, kind] = [new TextDecoder().decode(section.sized()), section.number()];
    if (kind === IMPORT.function) functions.push(name);
    if (kind === IMPORT.global) globals++;
    if (kind !== IMPORT.function && kind !== IMPORT.memory) section.number();
    const hasMaximum = section.number() & 1;
    if (kind === IMPORT.table || kind === IMPORT.memory) {
      section.number();
      if (hasMaximum) section.number();
    }
  }
  return { clock: functions.indexOf(CLOCK), globals };
}

function withPrologues(section: Reader, counter: number, clock: number): Uint8Array {
  const count = [0x23, ...leb128(counter), 0x41, 1, 0x6a, 0x24, ...leb128(counter)];
  const isDue = [0x23, ...leb128(counter), 0x41, 0xff, 0xff, 0x03, 0x71, 0x45];
  const prologue = [...count, ...isDue, 0x04, 0x40, 0x10, ...leb128(clock), 0x1a, 0x0b];
  const functions = section.number();
  const parts: ArrayLike<number>[] = [leb128(functions)];
  for (let left = functions; left > 0; left--) {
    const body = new Reader(section.sized());
    for (let numbers = 2 * body.number(); numbers > 0; numbers--) body.number(); // Its locals.
    const size = leb128(body.bytes.length + prologue.length);
    parts.push(size, body.bytes.subarray(0, body.at), prologue, body.rest());
  }
  return joined(parts);
}

export function stoppable(wasm: ArrayBuffer): Uint8Array<ArrayBuffer> {
  const file = new Reader(new Uint8Array(wasm, 8));
  const parts: ArrayLike<number>[] = [new Uint8Array(wasm, 0, 8)];
  let [clock, globals] = [0, 0];
  while (file.rest().length) {
    const [id, section] = [file.number(), new Reader(file.sized())];
    let content = section.bytes;
    if (id === SECTION.imports) ({ clock, globals } = readImports(section));
    if (id === SECTION.globals) {
      const own = section.number();
      globals += own;
      content = joined([leb128(own + 1), section.rest(), COUNTER]);
    }
    if (id === SECTION.code) content = withPrologues(section, globals, clock);
    parts.push([id, ...leb128(content.length)], content);
  }
  return joined(parts);
}
