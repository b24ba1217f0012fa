// The keyboard, and a camera that follows the player.
import { MathUtils } from './libraries.js';

export class Controls {
  /** @type {Set<string>} */
  #held = new Set();
  #jumped = false;
  #yaw = 0;
  #pitch = 0.16;
  #distance = 7.5;

  /** @param {HTMLElement} view */
  constructor(view) {
    addEventListener('keydown', ({ code, target }) => {
      if (target instanceof HTMLInputElement) return;
      this.#held.add(code);
      // A tap may be over before the next frame.
      this.#jumped ||= code === 'Space';
    });
    addEventListener('keyup', ({ code }) => this.#held.delete(code));
    addEventListener('blur', () => this.#held.clear());
    view.addEventListener('pointermove', ({ buttons, movementX, movementY }) => {
      if (!buttons) return;
      this.#yaw -= movementX / 200;
      this.#pitch = MathUtils.clamp(this.#pitch + movementY / 200, -0.1, 1.3);
    });
    view.addEventListener('wheel', ({ deltaY }) => {
      this.#distance = MathUtils.clamp(this.#distance * 1.1 ** Math.sign(deltaY), 3, 25);
    }, { passive: true });
  }

  /** What the player wants: a way over the ground, of length 1 or 0, and whether to run and jump. */
  wish() {
    const held = (/** @type {string[]} */ ...codes) => Number(codes.some((code) => this.#held.has(code)));
    const right = held('KeyD', 'ArrowRight') - held('KeyA', 'ArrowLeft');
    const back = held('KeyS', 'ArrowDown') - held('KeyW', 'ArrowUp');
    const [angle, length] = [Math.atan2(right, back) + this.#yaw, right || back ? 1 : 0];
    const jump = this.#jumped || held('Space') > 0;
    this.#jumped = false;
    return { x: Math.sin(angle) * length, z: Math.cos(angle) * length, run: held('ShiftLeft', 'ShiftRight') > 0, jump };
  }

  /**
   * @param {import('three').Camera} camera
   * @param {import('./world.js').Vector} feet
   * @param {import('./ground.js').Ground} ground
   */
  aim(camera, feet, ground) {
    const eye = camera.position.setFromSphericalCoords(this.#distance, Math.PI / 2 - this.#pitch, this.#yaw).add(feet);
    eye.y = Math.max(eye.y + 1.5, ground.height(eye.x, eye.z) + 1);
    camera.lookAt(feet.x, feet.y + 1.6, feet.z);
    camera.updateMatrixWorld();
  }
}
