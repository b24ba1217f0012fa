// Sky, light, land and what grows on it. The seed is fixed, so every player sees the same trees.
import {
  BackSide, BufferGeometry, Color, ConeGeometry, CylinderGeometry, DirectionalLight, Float32BufferAttribute, Fog, Group,
  HemisphereLight, IcosahedronGeometry, InstancedMesh, MathUtils, Mesh, MeshBasicMaterial, MeshLambertMaterial,
  MeshPhongMaterial, Object3D, PlaneGeometry, SphereGeometry,
} from './libraries.js';

/** @typedef {import('./ground.js').Ground} Ground */

const HAZE = new Color(0xd3e8f0);
const ZENITH = new Color(0x3f8fe0);
const SHADOW_REACH = 32;
const SHADOW_TEXELS = 2048;

const random = (/** @type {number} */ low, /** @type {number} */ high) => MathUtils.lerp(low, high, MathUtils.seededRandom());
const faceted = (options = {}) => new MeshLambertMaterial({ flatShading: true, ...options });

/**
 * @param {import('three').Scene} scene
 * @returns {(centre: import('three').Vector3) => void} what keeps the sky and the shadows about the player
 */
export function addSky(scene) {
  const shape = new SphereGeometry(560, 24, 32);
  const colours = Array.from({ length: shape.attributes.position.count }, (_, i) => {
    const height = Math.max(shape.attributes.position.getY(i) / 560, 0);
    return HAZE.clone().lerp(ZENITH, Math.min(1, height * 2) ** 0.6).toArray();
  });
  shape.setAttribute('color', new Float32BufferAttribute(colours.flat(), 3));
  const dome = new Mesh(shape, new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false }));

  const sun = new DirectionalLight(0xfff0d2, 2.3);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
  sun.shadow.normalBias = 0.06;
  Object.assign(sun.shadow.camera, { left: -SHADOW_REACH, right: SHADOW_REACH, top: SHADOW_REACH, bottom: -SHADOW_REACH });

  MathUtils.seededRandom(5);
  const puffs = Array.from({ length: 36 }, () => [random(-330, 330), random(52, 85), random(-330, 330)]).flatMap(([x, y, z]) =>
    [-2, -1, 0, 1].map((i) => ({ x: x + i * 10, y: y + random(-1, 2), z: z + random(-6, 6), size: random(7, 13) })));
  const cloud = faceted({ emissive: 0xdbe4ee, color: 0x707070, fog: false });
  const clouds = copies(new IcosahedronGeometry(1, 1).scale(1, 0.42, 1), puffs, [0xffffff], cloud);
  clouds.castShadow = clouds.receiveShadow = false;

  scene.fog = new Fog(HAZE, 50, 400);
  scene.add(dome, clouds, sun, sun.target, new HemisphereLight(0xcfe5ff, 0x8a8f60, 1.5));
  return (centre) => {
    dome.position.copy(centre);
    // In whole steps, or the shadows' edges would crawl all the time.
    sun.target.position.copy(centre).divideScalar(4).round().multiplyScalar(4);
    sun.position.set(55, 70, 40).add(sun.target.position);
  };
}

/** The patch of grass on which avatars are tried on. */
export function stage() {
  const grass = new Mesh(new CylinderGeometry(1.5, 1.4, 0.25, 9).translate(0, -0.125, 0), faceted({ color: 0x7fb552 }));
  const rock = new Mesh(new CylinderGeometry(1.35, 0.3, 1, 7).translate(0, -0.75, 0), faceted({ color: 0x98785a }));
  grass.receiveShadow = true;
  return new Group().add(grass, rock);
}

/** @param {Ground} ground */
export function landscape(ground) {
  MathUtils.seededRandom(7);
  const water = new Mesh(
    new PlaneGeometry(ground.reach * 2, ground.reach * 2).rotateX(-Math.PI / 2),
    new MeshPhongMaterial({ color: 0x2f9bd0, transparent: true, opacity: 0.8, shininess: 90 }),
  );
  water.receiveShadow = true;

  /** Random places on gentle ground. @type {(tries: number, fits: (spot: Spot) => boolean, reach?: number) => Spot[]} */
  const scatter = (tries, fits, reach = ground.reach) => Array.from({ length: tries }, () => {
    const [x, z] = [random(-reach, reach), random(-reach, reach)];
    return { x, y: ground.height(x, z), z, size: random(0.7, 1.4) };
  }).filter((spot) => spot.y > 0.7 && ground.slope(spot.x, spot.z) < 0.7 && fits(spot));
  const wooded = (/** @type {Spot} */ { x, z }) => Math.hypot(x, z) > 15 && Math.sin(x / 17) + Math.cos(z / 21) > random(-1, 2);
  const pines = scatter(2600, (spot) => spot.y > 4 && spot.y < 22 && wooded(spot));
  const oaks = scatter(1300, (spot) => spot.y < 6 && wooded(spot));
  const lush = (/** @type {Spot} */ { y }) => y < 12;

  return new Group().add(
    land(ground),
    water,
    copies(new CylinderGeometry(0.18, 0.3, 3, 5, 1, true).translate(0, 1.1, 0), [...pines, ...oaks], [0x7a5638]),
    ...[0, 1, 2].map((tier) => copies(new ConeGeometry(1.9 - tier * 0.45, 2.6, 6).translate(0, 3 + tier * 1.3, 0), pines, [0x2f7550, 0x3b8656, 0x2a684c])),
    copies(new IcosahedronGeometry(1.9, 1).scale(1, 0.85, 1).translate(0, 3.7, 0), oaks, [0x66a844, 0x86b846, 0x579c48, 0xe6a53c, 0xf0a6b8]),
    copies(new IcosahedronGeometry(0.7).scale(1.2, 0.7, 1), scatter(500, ({ x, z }) => Math.hypot(x, z) > 9), [0x9a9a96, 0x85888c]),
    copies(new ConeGeometry(0.07, 0.3, 3, 1, true).translate(0, 0.12, 0), scatter(7000, lush, 80), [0x5c9c3c, 0x8cc456]),
    copies(new IcosahedronGeometry(0.08).translate(0, 0.1, 0), scatter(1800, lush, 60), [0xffffff, 0xffd84d, 0xf27d9b]),
  );
}

/** @typedef {{x: number, y: number, z: number, size: number}} Spot */

/**
 * @param {BufferGeometry} shape
 * @param {Spot[]} spots
 * @param {number[]} colours taken in turn
 */
function copies(shape, spots, colours, material = faceted()) {
  const [made, placer] = [new InstancedMesh(shape, material, spots.length), new Object3D()];
  spots.forEach((spot, i) => {
    placer.position.copy(spot);
    placer.scale.setScalar(spot.size);
    placer.rotation.y = random(0, 7);
    placer.updateMatrix();
    made.setMatrixAt(i, placer.matrix);
    made.setColorAt(i, new Color(colours[i % colours.length]));
  });
  made.castShadow = true;
  return made;
}

/** The ground's own triangles, each in one colour. @param {Ground} ground */
function land(ground) {
  const [places, colours] = /** @type {number[][]} */ ([[], []]);
  const cells = ground.map.side - 1;
  for (let cell = 0; cell < cells * cells; cell++) {
    const corner = (/** @type {number} */ i) => ground.point((cell % cells) + (i & 1), Math.floor(cell / cells) + (i >> 1));
    for (const corners of [[0, 2, 1].map(corner), [1, 2, 3].map(corner)]) {
      const [x, z] = [(corners[0].x + corners[1].x + corners[2].x) / 3, (corners[0].z + corners[1].z + corners[2].z) / 3];
      const colour = soil(ground.height(x, z), ground.slope(x, z)).multiplyScalar(random(0.95, 1.05));
      for (const point of corners) {
        places.push(point.x, point.y, point.z);
        colours.push(colour.r, colour.g, colour.b);
      }
    }
  }
  const shape = new BufferGeometry();
  shape.setAttribute('position', new Float32BufferAttribute(places, 3));
  shape.setAttribute('color', new Float32BufferAttribute(colours, 3));
  shape.computeVertexNormals();
  return Object.assign(new Mesh(shape, faceted({ vertexColors: true })), { receiveShadow: true });
}

/** Sand, grass, rock or snow. @param {number} height @param {number} slope */
function soil(height, slope) {
  const { smoothstep } = MathUtils;
  return new Color(0xe2d29a)
    .lerp(new Color(0x82b852), smoothstep(height, 0.2, 0.9))
    .lerp(new Color(0x55924a), smoothstep(height, 3, 12))
    .lerp(new Color(0x74767c), Math.max(smoothstep(slope, 0.6, 0.95), smoothstep(height, 17, 25)))
    .lerp(new Color(0xf7faff), smoothstep(height, 29, 33));
}
