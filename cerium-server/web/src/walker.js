// The player's own movement, by the server's rules.

/** Seconds. A slow frame is cut into steps of this length at most. */
const STEP = 1 / 60;
const STEEP = 0.35;

export class Walker {
  /**
   * @param {import('./world.js').Motion} motion
   * @param {import('./world.js').Rules} rules
   * @param {import('./ground.js').Ground} ground
   */
  constructor({ position, velocity, direction }, rules, ground) {
    const flags = { isGrounded: true, isIdling: true, isJumping: false, isOnSlope: false, isRunning: false };
    this.motion = { ...structuredClone({ position, velocity, direction }), ...flags };
    this.rules = rules;
    this.ground = ground;
  }

  /** The server refused a move. @param {import('./world.js').Vector} position */
  correct(position) {
    Object.assign(this.motion, { position, velocity: { x: 0, y: 0, z: 0 }, isGrounded: true, isJumping: false });
  }

  /** @param {{x: number, z: number, run: boolean, jump: boolean}} wish @param {number} seconds */
  move(wish, seconds) {
    const { motion, rules } = this;
    motion.isIdling = !wish.x && !wish.z;
    motion.isRunning = wish.run && !motion.isIdling;
    if (!motion.isIdling) motion.direction = { x: wish.x, y: 0, z: wish.z };
    if (wish.jump && motion.isGrounded) {
      motion.velocity.y = rules.jump;
      motion.isGrounded = false;
      motion.isJumping = true;
    }
    const speed = wish.run ? rules.run : rules.walk;
    for (let left = seconds; left > 0; left -= STEP) this.#step(wish.x * speed, wish.z * speed, Math.min(left, STEP));
    motion.isOnSlope = motion.isGrounded && this.ground.slope(motion.position.x, motion.position.z) > STEEP;
  }

  /** @param {number} east @param {number} south @param {number} seconds */
  #step(east, south, seconds) {
    const { motion, ground } = this;
    const { position, velocity } = motion;
    const grip = 1 - Math.exp(-seconds * (motion.isGrounded ? 14 : 4));
    velocity.x += (east - velocity.x) * grip;
    velocity.z += (south - velocity.z) * grip;
    velocity.y -= this.rules.gravity * seconds;
    position.x = ground.clamp(position.x + velocity.x * seconds);
    position.z = ground.clamp(position.z + velocity.z * seconds);
    position.y += velocity.y * seconds;

    // Feet that were on the ground follow it downhill.
    const floor = ground.height(position.x, position.z);
    motion.isGrounded = position.y <= floor + (motion.isGrounded ? 0.3 : 0);
    if (motion.isGrounded) {
      position.y = floor;
      velocity.y = 0;
      motion.isJumping = false;
    }
  }
}
