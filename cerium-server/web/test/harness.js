// Starts the real binary, which CERIUM_SERVER names, and real Socket.IO clients.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { io } from 'socket.io-client';

export { pause };

const binary = resolve(process.env.CERIUM_SERVER ?? '../../target/debug/cerium-server');

export async function eventually(holds) {
  for (const start = Date.now(); Date.now() - start < 90_000; await pause(50)) {
    const outcome = await holds();
    if (outcome) return outcome;
  }
  assert.fail(`it never came true: ${holds}`);
}

const scratch = mkdtempSync(join(tmpdir(), 'cerium-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export const folder = () => mkdtempSync(join(scratch, 'test-'));

export async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

/** Runs a program until the test ends. It gives the lines printed up to the one that shows it is ready. */
export async function launch(t, program, args, ready) {
  const child = spawn(program, args, { cwd: folder(), stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = once(child, 'exit');
  const kill = () => child.kill('SIGKILL') && ended;
  t.after(kill);
  let printed = '';
  for await (const line of createInterface(child.stdout)) {
    printed += `${line}\n`;
    if (ready.test(line)) return { printed, kill };
  }
  assert.fail(`${program} did not start: ${printed}`);
}

export async function server(t, ...args) {
  const http = args.includes('--http') ? [] : ['--http', '127.0.0.1:0'];
  const { printed, kill } = await launch(t, binary, ['--tcp', '127.0.0.1:0', ...http, ...args], /http:/);
  const url = printed.match(/http:\S+/)[0];
  const metric = async (name) => {
    const lines = (await (await fetch(`${url}/metrics`)).text()).split('\n');
    return Number(lines.find((line) => line.startsWith(`cerium_${name} `)).split(' ')[1]);
  };
  return { url, tcpPort: Number(printed.match(/:(\d+)\n/)[1]), kill, metric };
}

/** A socket, with the events that it has got in `got`, by name. */
export function client(t, url, options = {}) {
  const socket = io(url, { forceNew: true, reconnection: false, ...options });
  t.after(() => socket.disconnect());
  socket.got = { addnewplayer: [], chat: [], correct: [], myid: [], notice: [], refused: [], sync: [] };
  return socket.onAny((event, data) => socket.got[event].push(data));
}

export async function player(t, url, hello, options) {
  const socket = client(t, url, options).emit('addnewplayer', hello);
  let first;
  socket.onAny((event) => (first ??= event));
  const welcome = await eventually(() => socket.got.myid[0]);
  assert.equal(first, 'myid');
  const me = welcome.players.find(({ id }) => id === welcome.myID);
  return Object.assign(socket, { welcome, me, sees: (name) => socket.got.sync.at(-1)?.find((one) => one.name === name) });
}
