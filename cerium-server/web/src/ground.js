// The server's height map. Each cell is two triangles, split from its +X corner to its +Z corner.

export class Ground {
  /** @param {import('./world.js').HeightMap} map */
  constructor(map) {
    this.map = map;
    /** How far the ground reaches from the origin, along each axis. */
    this.reach = ((map.side - 1) * map.spacing) / 2;
  }

  /** @param {number} column @param {number} row */
  point(column, row) {
    const { side, spacing, heights } = this.map;
    return { x: column * spacing - this.reach, y: heights[row * side + column] / 100, z: row * spacing - this.reach };
  }

  /** @param {number} along */
  clamp(along) {
    return Math.max(-this.reach, Math.min(this.reach, along));
  }

  /** @param {number} x @param {number} z */
  height(x, z) {
    const [[column, u], [row, v]] = [x, z].map((along) => {
      const at = (this.clamp(along) + this.reach) / this.map.spacing;
      const cell = Math.min(Math.floor(at), this.map.side - 2);
      return [cell, at - cell];
    });
    const [across, down] = [this.point(column + 1, row).y, this.point(column, row + 1).y];
    return u + v <= 1
      ? this.point(column, row).y * (1 - u - v) + across * u + down * v
      : this.point(column + 1, row + 1).y * (u + v - 1) + across * (1 - v) + down * (1 - u);
  }

  /** The rise for each metre, on the steepest way. @param {number} x @param {number} z */
  slope(x, z) {
    return Math.hypot(this.height(x + 0.5, z) - this.height(x - 0.5, z), this.height(x, z + 0.5) - this.height(x, z - 0.5));
  }
}
