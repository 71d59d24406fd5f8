/** A small square matrix, of zeros at first. */
export class Matrix {
  private readonly cells: Float64Array;

  constructor(readonly size: number) {
    this.cells = new Float64Array(size * size);
  }

  at(row: number, column: number): number {
    return this.cells[row * this.size + column] ?? 0;
  }

  add(row: number, column: number, amount: number): void {
    this.cells[row * this.size + column] = this.at(row, column) + amount;
  }

  /** Adds `weight` times the outer product of the vector that is 1 at `first` and -1 at `second`. */
  addContrast(first: number, second: number, weight: number): void {
    this.add(first, first, weight);
    this.add(second, second, weight);
    this.add(first, second, -weight);
    this.add(second, first, -weight);
  }

  times(vector: readonly number[]): number[] {
    return vector.map((_, row) =>
      vector.reduce((total, value, column) => total + this.at(row, column) * value, 0),
    );
  }

  /** Factors a symmetric, positive definite matrix (Cholesky), and returns what solves Ax = b. */
  solver(): (target: readonly number[]) => number[] {
    const { size } = this;
    const lower = new Matrix(size);
    for (let row = 0; row < size; row++) {
      for (let column = 0; column <= row; column++) {
        let rest = this.at(row, column);
        for (let k = 0; k < column; k++) rest -= lower.at(row, k) * lower.at(column, k);
        lower.add(row, column, row === column ? Math.sqrt(rest) : rest / lower.at(column, column));
      }
    }
    return (target) => {
      const solution = [...target];
      for (let row = 0; row < size; row++) {
        let rest = solution[row] ?? 0;
        for (let k = 0; k < row; k++) rest -= lower.at(row, k) * (solution[k] ?? 0);
        solution[row] = rest / lower.at(row, row);
      }
      for (let row = size - 1; row >= 0; row--) {
        let rest = solution[row] ?? 0;
        for (let k = row + 1; k < size; k++) rest -= lower.at(k, row) * (solution[k] ?? 0);
        solution[row] = rest / lower.at(row, row);
      }
      return solution;
    };
  }
}
