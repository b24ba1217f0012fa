// Where to draw another player between syncs.

/** Seconds for which a player is carried on without news. */
const LONGEST = 0.5;
/** Seconds in which the gap between a guess and the truth shrinks to 1/e. */
const EASING = 0.15;

export class Reckoning {
  #gap = { x: 0, y: 0, z: 0 };

  /**
   * @param {import('./world.js').Player} motion
   * @param {number} now seconds
   * @param {import('./ground.js').Ground} ground
   * @param {number} gravity
   */
  constructor(motion, now, ground, gravity) {
    this.motion = motion;
    this.since = now;
    this.ground = ground;
    this.gravity = gravity;
  }

  /** Takes a sync, without a jump in what is drawn. @param {import('./world.js').Player} motion @param {number} now */
  hear(motion, now) {
    const drawn = this.at(now);
    [this.motion, this.since] = [motion, now];
    const guess = this.#guess(0);
    this.#gap = { x: drawn.x - guess.x, y: drawn.y - guess.y, z: drawn.z - guess.z };
  }

  /** @param {number} now */
  at(now) {
    const seconds = Math.max(now - this.since, 0);
    const [guess, share] = [this.#guess(seconds), Math.exp(-seconds / EASING)];
    const [x, z] = [guess.x + this.#gap.x * share, guess.z + this.#gap.z * share];
    return { x, y: Math.max(guess.y + this.#gap.y * share, this.ground.height(x, z)), z };
  }

  /** The player keeps walking the way they face. @param {number} seconds since the sync */
  #guess(seconds) {
    const age = Math.min(this.motion.age / 1000 + seconds, LONGEST);
    const { position, velocity, direction, isIdling, isGrounded } = this.motion;
    const distance = isIdling ? 0 : Math.hypot(velocity.x, velocity.z) * age;
    const [x, z] = [position.x + direction.x * distance, position.z + direction.z * distance];
    const y = isGrounded ? this.ground.height(x, z) : position.y + (velocity.y - (this.gravity * age) / 2) * age;
    return { x, y, z };
  }
}
