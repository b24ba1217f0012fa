// The page: first a name and an avatar are picked, then the player walks the world.
import { Avatar, KINDS } from './avatar.js';
import { joinChat } from './chat.js';
import { Controls } from './controls.js';
import { Ground } from './ground.js';
import { PerspectiveCamera, Scene, WebGLRenderer } from './libraries.js';
import { Others } from './others.js';
import { addSky, landscape, stage } from './scenery.js';
import { Walker } from './walker.js';
import { joinWorld } from './world.js';

/** Milliseconds between moves. */
const REPORT_EVERY = 100;

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const input = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (element(id));
const clock = () => performance.now() / 1000;

/** @param {string} trouble */
function showTrouble(trouble) {
  Object.assign(element('status'), { textContent: trouble, hidden: !trouble });
}

function openView() {
  try {
    return new WebGLRenderer({ canvas: element('view'), antialias: true });
  } catch (error) {
    showTrouble('This page needs WebGL 2, which this browser does not offer.');
    element('join').hidden = true;
    throw error;
  }
}

const [renderer, scene, camera] = [openView(), new Scene(), new PerspectiveCamera(55, 1, 0.3, 700)];
const [followWithSky, podium] = [addSky(scene), stage()];
const settings = fetch('settings.json').then((response) => response.json());
let avatar = new Avatar(KINDS[0]);
/** What happens in each frame. @type {(seconds: number) => void} */
let act = pick;

/** @param {number} seconds */
function pick(seconds) {
  const direction = { x: Math.sin(Math.sin(clock() * 0.7) * 0.9), y: 0, z: 0.8 };
  avatar.pose(podium.position, { direction, isIdling: false, isRunning: false, isGrounded: true }, seconds);
  const aside = camera.aspect > 1 ? -1.1 : 0;
  camera.position.set(aside, 1.5, 4.6);
  camera.lookAt(aside, camera.aspect > 1 ? 1 : 0, 0);
}

function offerAvatars() {
  for (const kind of KINDS) {
    const choice = Object.assign(document.createElement('input'), { type: 'radio', name: 'avatar', value: kind });
    choice.checked = kind === avatar.kind;
    choice.addEventListener('change', () => {
      avatar.removeFromParent();
      scene.add((avatar = new Avatar(kind)));
    });
    element('avatars').appendChild(document.createElement('label')).append(choice, kind);
  }
}

/** @param {string} name */
function play(name) {
  const controls = new Controls(element('view'));
  /** @type {{id: number, walker: Walker, others: Others} | undefined} */
  let game;
  let inTrouble = false;

  /** @param {import('./world.js').Player[]} players */
  function sync(players) {
    const others = players.filter(({ id }) => id !== game?.id);
    game?.others.sync(others, clock());
    element('company').textContent = `${name} · ${others.length} ${others.length === 1 ? 'other' : 'others'} near`;
  }

  const report = joinWorld({ name, type: avatar.kind }, {
    welcome({ myID, players, rules, ground: map }) {
      const ground = new Ground(map);
      if (!game) scene.remove(podium).add(landscape(ground));
      const [me] = players.filter(({ id }) => id === myID);
      const others = game?.others ?? new Others(scene, element('names'), ground, rules);
      game = { id: myID, walker: new Walker(me, rules, ground), others };
      sync(players);
    },
    sync,
    correct: (position) => game?.walker.correct(position),
    trouble(trouble) {
      inTrouble = trouble !== '';
      showTrouble(trouble);
    },
  });

  // Not tied to frames: a slow machine moves and reports as evenly as a fast one.
  let moved = clock();
  function move() {
    const [wish, now] = [controls.wish(), clock()];
    // The server would not know of a walk without it, and would take the player back.
    game?.walker.move(inTrouble ? { x: 0, z: 0, run: false, jump: false } : wish, Math.min(now - moved, 0.5));
    moved = now;
  }

  let reported = '';
  setInterval(() => {
    move();
    const rounded = JSON.stringify(game?.walker.motion, (_, v) => (typeof v === 'number' ? Math.round(v * 100) / 100 : v));
    if (game && rounded !== reported) report(JSON.parse((reported = rounded)));
  }, REPORT_EVERY);

  act = (seconds) => {
    if (!game) return pick(seconds);
    move();
    const { motion, ground } = game.walker;
    avatar.pose(motion.position, motion, seconds);
    controls.aim(camera, motion.position, ground);
    game.others.draw(clock(), seconds, camera, avatar.position);
  };
}

function resize() {
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setSize(innerWidth, innerHeight, false);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}

element('join').addEventListener('submit', async (event) => {
  event.preventDefault();
  const name = input('name').value.trim();
  input('name').blur();
  element('join').hidden = true;
  element('playing').hidden = false;
  play(name);
  joinChat((await settings).chat ?? location.origin, name, input('line'), element('lines'));
});
addEventListener('resize', resize);
resize();
offerAvatars();
scene.add(podium, avatar);
renderer.shadowMap.enabled = true;

let drawn = clock();
renderer.setAnimationLoop(() => {
  const now = clock();
  act(now - drawn);
  drawn = now;
  followWithSky(avatar.position);
  renderer.render(scene, camera);
});
