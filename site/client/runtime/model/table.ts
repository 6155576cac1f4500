/** Memory that was never written to costs nothing, whereas each move leaves garbage behind. */
const SPARE_ROWS = 4608;

/** Rows of numbers, with room to grow. */
export class Table {
  #data = new Float32Array();

  constructor(private readonly width: number) {}

  rows(first: number, end: number): Float32Array {
    return this.#data.subarray(first * this.width, end * this.width);
  }

  write(row: number, values: Float32Array): void {
    const needed = row * this.width + values.length;
    if (needed > this.#data.length) {
      const larger = new Float32Array(needed + SPARE_ROWS * this.width);
      larger.set(this.#data);
      this.#data = larger;
    }
    this.#data.set(values, row * this.width);
  }
}
