// The connection to the world. It comes back by itself, as the same player.
import { io } from './libraries.js';

/**
 * @typedef {{x: number, y: number, z: number}} Vector
 * @typedef {{position: Vector, velocity: Vector, direction: Vector, isGrounded: boolean, isIdling: boolean,
 *   isJumping: boolean, isOnSlope: boolean, isRunning: boolean}} Motion
 * @typedef {Motion & {id: number, name: string, type: string, age: number}} Player
 * @typedef {[number, string, string, number[], number, number]} Packed
 * @typedef {{walk: number, run: number, jump: number, gravity: number, sight: number}} Rules
 * @typedef {{side: number, spacing: number, heights: number[]}} HeightMap
 * @typedef {{myID: number, device: string, players: Player[], rules: Rules, ground: HeightMap}} Welcome
 */

/** Milliseconds without a sync, after which the player is told. A pulled cable gives no other sign for a while. */
const SILENCE = 2500;
const LOST = 'Connection lost. Reconnecting…';

/** Options for any Socket.IO connection of this page. */
export const CONNECTING = { transports: ['websocket', 'polling'], tryAllTransports: true, reconnectionDelayMax: 3000 };

/** @param {Packed} packed @returns {Player} */
export function unpack([id, name, type, numbers, flags, age]) {
  const vector = (/** @type {number} */ at) => ({ x: numbers[at] / 100, y: numbers[at + 1] / 100, z: numbers[at + 2] / 100 });
  const [isGrounded, isIdling, isJumping, isOnSlope, isRunning] = [1, 2, 4, 8, 16].map((bit) => (flags & bit) !== 0);
  const [position, velocity, direction] = [0, 3, 6].map(vector);
  return { id, name, type, position, velocity, direction, isGrounded, isIdling, isJumping, isOnSlope, isRunning, age };
}

/**
 * @param {{name: string, type: string}} me
 * @param {object} on
 * @param {(welcome: Welcome) => void} on.welcome
 * @param {(players: Player[]) => void} on.sync
 * @param {(position: Vector) => void} on.correct
 * @param {(trouble: string) => void} on.trouble with an empty string when all is well
 * @returns {(motion: Motion) => void} what reports a move
 */
export function joinWorld(me, on) {
  const socket = io(CONNECTING);
  let joined = false;
  let watchdog = 0;

  function hear() {
    on.trouble('');
    clearTimeout(watchdog);
    watchdog = setTimeout(() => joined && on.trouble(LOST), SILENCE);
  }

  // Each tab is a player of its own, and stays that player when it is reloaded.
  socket.on('connect', () => socket.emit('addnewplayer', { ...me, packed: true, device: sessionStorage.getItem('device') }));
  socket.on('myid', (/** @type {Welcome} */ welcome) => {
    sessionStorage.setItem('device', welcome.device);
    joined = true;
    on.welcome(welcome);
    hear();
  });
  socket.on('sync', (/** @type {Packed[]} */ players) => {
    if (!joined) return;
    on.sync(players.map(unpack));
    hear();
  });
  socket.on('correct', on.correct);
  socket.on('refused', (/** @type {{message: string, retry: boolean}} */ { message, retry }) => {
    socket.disconnect();
    on.trouble(retry ? `${LOST} (${message})` : `You cannot play here: ${message}. Reload to try again.`);
    if (retry) setTimeout(() => socket.connect(), 1000 + 1000 * Math.random());
  });
  socket.on('disconnect', () => {
    joined = false;
    on.trouble(LOST);
  });
  socket.on('connect_error', () => on.trouble(LOST));

  return (motion) => {
    if (joined) socket.emit('move', { ...motion, time: Math.round(performance.now()) });
  };
}
