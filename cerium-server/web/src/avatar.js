// The avatars, made of a few shapes, and how they move their limbs.
import {
  BoxGeometry, CapsuleGeometry, ConeGeometry, CylinderGeometry, Group, MathUtils, Mesh, MeshLambertMaterial,
  SphereGeometry,
} from './libraries.js';

const BALL = new SphereGeometry(0.5, 14, 10);
const BOX = new BoxGeometry();
const CONE = new ConeGeometry(0.5, 1, 12);
const DISC = new CylinderGeometry(0.5, 0.5, 1, 14);
const PILL = new CapsuleGeometry(0.5, 1, 4, 10).scale(1, 0.5, 1);
const DARK = 0x2a2733;
const SKIN = 0xf0bf96;

/**
 * A shape, its colour, its size, its place, and perhaps its tilt forwards. An avatar faces +Z.
 * @typedef {[import('three').BufferGeometry, number, number[], number[], number?]} Part
 */

/** The part, and its mirror image. @param {Part} part @returns {Part[]} */
function pair([shape, colour, size, [x, y, z], tilt]) {
  return [x, -x].map((side) => [shape, colour, size, [side, y, z], tilt]);
}

const EYES = pair([BALL, DARK, [0.07, 0.1, 0.05], [0.11, 1.53, 0.265]]);

/** @type {Record<string, {shape: import('three').BufferGeometry, coat: number, legs: number, hands: number, parts: Part[]}>} */
const LOOKS = {
  hiker: {
    shape: PILL, coat: 0xe2553f, legs: 0x35507a, hands: SKIN,
    parts: [
      [BALL, SKIN, [0.6, 0.58, 0.58], [0, 1.5, 0]], ...EYES,
      [DISC, 0xd9b26a, [0.92, 0.04, 0.92], [0, 1.68, 0]], [DISC, 0xd9b26a, [0.5, 0.22, 0.5], [0, 1.79, 0]],
      [DISC, 0x6b4226, [0.52, 0.07, 0.52], [0, 1.73, 0]], [BOX, 0x5f7f3c, [0.42, 0.46, 0.24], [0, 0.98, -0.3]],
      [BOX, 0xd9b26a, [0.26, 0.18, 0.08], [0, 0.9, -0.45]],
    ],
  },
  robot: {
    shape: BOX, coat: 0xb9c6d2, legs: 0x66778a, hands: 0xffb23e,
    parts: [
      [BOX, 0xd6e0e8, [0.6, 0.46, 0.5], [0, 1.53, 0]], [BOX, DARK, [0.48, 0.22, 0.04], [0, 1.54, 0.25]],
      ...pair([BOX, 0x5ff2ff, [0.09, 0.11, 0.04], [0.12, 1.54, 0.265]]),
      [DISC, DARK, [0.04, 0.24, 0.04], [0, 1.86, 0]], [BALL, 0xff5a4d, [0.13, 0.13, 0.13], [0, 2, 0]],
      [BOX, 0xffb23e, [0.26, 0.18, 0.46], [0, 1.02, 0]],
    ],
  },
  fox: {
    shape: PILL, coat: 0xf08a30, legs: 0xc9681f, hands: DARK,
    parts: [
      [BALL, 0xf08a30, [0.64, 0.56, 0.58], [0, 1.5, 0]], ...EYES,
      [CONE, 0xfff4e4, [0.28, 0.26, 0.22], [0, 1.42, 0.35], Math.PI / 2], [BALL, DARK, [0.08, 0.07, 0.08], [0, 1.42, 0.47]],
      ...pair([CONE, 0x8a4418, [0.24, 0.34, 0.14], [0.19, 1.85, 0]]), [BALL, 0xfff4e4, [0.36, 0.5, 0.2], [0, 0.93, 0.13]],
      [BALL, 0xf08a30, [0.3, 0.7, 0.3], [0, 0.78, -0.45], -1], [CONE, 0xfff4e4, [0.24, 0.28, 0.24], [0, 0.97, -0.75], -1],
    ],
  },
  wizard: {
    shape: PILL, coat: 0x6a4fc4, legs: 0x3d2d7a, hands: SKIN,
    parts: [
      [BALL, SKIN, [0.6, 0.58, 0.58], [0, 1.5, 0]], ...EYES,
      [DISC, 0x5540a8, [0.9, 0.04, 0.9], [0, 1.68, 0]], [CONE, 0x5540a8, [0.56, 0.62, 0.56], [0, 1.98, -0.04], -0.15],
      [DISC, 0xffd257, [0.54, 0.07, 0.54], [0, 1.73, 0]], [CONE, 0xf4f4f8, [0.4, 0.5, 0.24], [0, 1.18, 0.23], Math.PI],
      [CONE, 0x6a4fc4, [0.8, 0.9, 0.66], [0, 0.86, 0]],
    ],
  },
};

export const KINDS = Object.keys(LOOKS);

/** Shapes and materials are shared, so an avatar that leaves has nothing to free. @type {Map<number, MeshLambertMaterial>} */
const materials = new Map();

/** @param {Part} part */
function mesh([shape, color, size, place, tilt = 0]) {
  if (!materials.has(color)) materials.set(color, new MeshLambertMaterial({ color }));
  const made = new Mesh(shape, materials.get(color));
  made.scale.fromArray(size);
  made.position.fromArray(place);
  made.rotation.x = tilt;
  made.castShadow = true;
  return made;
}

/** Parts that swing about a joint. @param {number} x @param {number} y @param {Part[]} parts */
function limb(x, y, ...parts) {
  const joint = new Group().add(...parts.map(mesh));
  joint.position.set(x, y, 0);
  return joint;
}

export class Avatar extends Group {
  #stride = 0;
  #swing = 0;
  #flight = 0;

  /** An unknown kind looks like the first. @param {string} kind */
  constructor(kind) {
    super();
    this.kind = kind;
    const { shape, coat, legs, hands, parts } = LOOKS[KINDS.includes(kind) ? kind : KINDS[0]];
    this.arms = [1, -1].map((side) => limb(
      side * 0.35, 1.17, [shape, coat, [0.17, 0.48, 0.17], [0, -0.2, 0]], [BALL, hands, [0.18, 0.18, 0.18], [0, -0.47, 0]],
    ));
    this.legs = [1, -1].map((side) => limb(
      side * 0.14, 0.62, [shape, legs, [0.21, 0.6, 0.21], [0, -0.26, 0]], [BOX, DARK, [0.2, 0.11, 0.32], [0, -0.565, 0.04]],
    ));
    const trunk = mesh([shape, coat, [0.56, 0.72, 0.42], [0, 0.92, 0]]);
    this.body = new Group().add(trunk, ...parts.map(mesh), ...this.arms, ...this.legs);
    this.add(this.body);
  }

  /**
   * @param {import('./world.js').Vector} feet
   * @param {Pick<import('./world.js').Motion, 'direction' | 'isIdling' | 'isRunning' | 'isGrounded'>} motion
   * @param {number} seconds since the last pose
   */
  pose(feet, { direction, isIdling, isRunning, isGrounded }, seconds) {
    this.position.copy(feet);
    const turn = Math.atan2(direction.x, direction.z) - this.rotation.y;
    this.rotation.y += MathUtils.damp(0, Math.atan2(Math.sin(turn), Math.cos(turn)), 12, seconds);

    this.#stride += seconds * (isRunning ? 14 : 9);
    this.#swing = MathUtils.damp(this.#swing, isIdling ? 0 : isRunning ? 1.1 : 0.6, 10, seconds);
    this.#flight = MathUtils.damp(this.#flight, isGrounded ? 0 : 1, 16, seconds);
    const swing = Math.sin(this.#stride) * this.#swing * (1 - this.#flight);
    [1, -1].forEach((side, i) => {
      this.legs[i].rotation.x = side * (swing + this.#flight * 0.6);
      this.arms[i].rotation.set(-side * swing, 0, side * (0.12 + this.#flight * 2));
    });
    this.body.rotation.x = this.#swing ** 2 * 0.18;
    this.body.position.y = Math.abs(Math.cos(this.#stride)) * this.#swing * 0.07;
    this.body.scale.y = 1 + Math.sin(this.#stride / 4) * 0.012;
  }
}
