// The world and chat, through the real socket.io-client.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Ground } from '../src/ground.js';
import { Reckoning } from '../src/reckoning.js';
import { Walker } from '../src/walker.js';
import { unpack } from '../src/world.js';
import { client, eventually, folder, freePort, launch, pause, player, server } from './harness.js';

const CHAT = { path: '/chat/' };
const WEBSOCKET = { transports: ['websocket'] };

for (const transports of [['polling', 'websocket'], ['websocket'], ['polling']]) {
  test(`players meet, move and part over ${transports}`, async (t) => {
    const { url } = await server(t);
    const ann = await player(t, url, { name: ' Ann ', type: 'fox' }, { transports });
    await eventually(() => ann.sees('Ann'));
    const bob = await player(t, url, { name: '<b>Bob</b>', type: 'robot' }, { transports });
    assert.deepEqual(bob.welcome.players, [ann.me, bob.me]);
    assert.deepEqual(Object.keys(ann.me).join(), 'id,name,type,position,velocity,direction,isGrounded,isIdling,isJumping,isOnSlope,isRunning,age');
    assert.deepEqual(await eventually(() => ann.got.addnewplayer[0]), bob.me);
    const { x, y, z } = ann.me.position;
    assert.ok(Math.abs(new Ground(ann.welcome.ground).height(x, z) - y) < 0.006);

    ann.emit('move', 'nonsense').emit('move', { position: { x, y, z: 1 }, velocity: { x: 900, y: 0, z: 0 }, id: bob.me.id });
    await eventually(() => bob.sees('Ann')?.position.z === 1);
    assert.ok(bob.sees('Ann').velocity.x <= 8);
    assert.ok(!JSON.stringify(bob.got).includes(ann.welcome.device));
    ann.disconnect();
    await eventually(() => !bob.sees('Ann'));
  });
}

test('a packed sync says the same as a plain one', async (t) => {
  const { url } = await server(t);
  const [plain, packed] = [await player(t, url, { name: 'Ann' }), await player(t, url, { name: 'Bob', packed: true })];
  for (const flag of ['isGrounded', 'isIdling', 'isJumping', 'isOnSlope', 'isRunning']) {
    const motion = { position: plain.me.position, velocity: { x: 1.25, y: -2.5, z: 3 }, direction: { x: 0.6, y: 0, z: -0.8 }, [flag]: true };
    const isIt = (one) => one[flag] && one.velocity.z === 3;
    const seen = () => [plain.got.sync.flat().find(isIt), packed.got.sync.flat().map(unpack).find(isIt)];
    await eventually(() => plain.emit('move', motion) && seen().every(Boolean));
    assert.deepEqual(...seen().map((one) => ({ ...one, age: 0 })));
  }
});

test('a cheat is put back, and a fair runner leaves sight', async (t) => {
  const { url } = await server(t);
  const [runner, watcher] = [await player(t, url, { name: 'Runner' }), await player(t, url, { name: 'Watcher' })];
  const { position } = runner.me;
  for (const cheat of [{ x: 40 }, { y: 9 }, { y: -9 }, { x: 1e300 }]) runner.emit('move', { position: { ...position, ...cheat } });
  await eventually(() => runner.got.correct.length === 4);
  assert.deepEqual(runner.got.correct, Array(4).fill(position));

  const walker = new Walker(runner.me, runner.welcome.rules, new Ground(runner.welcome.ground));
  await eventually(() => watcher.sees('Runner'));
  await eventually(async () => {
    await pause(50);
    walker.move({ x: 1, z: 0, run: true, jump: true }, 0.1);
    runner.emit('move', walker.motion);
    return !watcher.sees('Runner') && !runner.sees('Watcher');
  });
  assert.ok(walker.motion.position.x > runner.welcome.rules.sight);
  assert.equal(runner.got.correct.length, 4);
});

test('a reconnection gets the same player, even before the old connection is known to be dead', async (t) => {
  const { url } = await server(t);
  const first = await player(t, url, { name: 'Ann' });
  first.emit('move', { position: { ...first.me.position, x: 2 } });
  await eventually(() => first.sees('Ann')?.position.x === 2);
  const second = await player(t, url, { name: 'Ann', device: first.welcome.device });
  assert.deepEqual([second.me.id, second.me.position.x, second.welcome.players.length], [first.me.id, 2, 1]);
  assert.equal((await eventually(() => first.got.refused[0])).retry, false);
});

test('bad, huge and flooding messages drop only their sender', async (t) => {
  const { url } = await server(t);
  const bystander = await player(t, url, { name: 'Bystander' });
  for (const hello of [7, { name: 'x'.repeat(25) }, { name: 'a\u202eb' }, { device: '' }]) {
    const socket = client(t, url).emit('addnewplayer', hello);
    assert.equal((await eventually(() => socket.got.refused[0])).retry, false);
  }
  for (const transports of [['websocket'], ['polling']]) {
    const socket = (await player(t, url, {}, { transports })).emit('move', 'x'.repeat(300_000));
    await eventually(() => socket.disconnected);
  }
  const flooder = await player(t, url, {}, WEBSOCKET);
  for (let i = 0; i < 2000; i++) flooder.emit('move', flooder.me);
  assert.match((await eventually(() => flooder.got.refused[0])).message, /moves a second/);
  await eventually(() => bystander.got.sync.at(-1).length === 1);
});

test('a player who does not read is dropped alone, and frees the connection', async (t) => {
  const { url, metric } = await server(t);
  const [slow, ...others] = await Promise.all(Array.from({ length: 70 }, () => player(t, url, {}, WEBSOCKET)));
  others.slice(1).forEach((other) => other.offAny());
  slow.io.engine.transport.ws.pause();
  t.after(() => slow.io.engine.transport.ws?.terminate());
  await eventually(async () => (await metric('too_slow_total')) > 0 && others[0].got.sync.at(-1).length === 69);
  // One is the connection that asks.
  await eventually(async () => (await metric('connections')) === 70);
});

test('pages from other origins are refused unless listed', async (t) => {
  const { url } = await server(t, '--origin', 'https://friend.example');
  for (const [origin, admitted] of [[url, true], ['https://friend.example', true], ['https://foe.example', false]]) {
    for (const options of [WEBSOCKET, { transports: ['polling'] }, CHAT]) {
      const socket = client(t, url, { ...options, extraHeaders: { origin } });
      await new Promise((done) => socket.on('connect', done).on('connect_error', done));
      assert.equal(socket.connected, admitted, origin);
    }
  }
});

test('chat reaches other nodes once, as text, and within limits', async (t) => {
  const port = await freePort();
  await launch(t, 'redis-server', ['--bind', '127.0.0.1', '--port', port, '--save', ''], /Ready to accept/);
  const shared = ['--redis', `redis://127.0.0.1:${port}`, '--database', `${folder()}/shared.db`];
  const nodes = [await server(t, ...shared), await server(t, ...shared, '--serve', 'chat')];
  const [ann, bob] = nodes.map(({ url }) => client(t, url, CHAT));
  await eventually(() => ann.connected && bob.connected);
  await pause(500);
  const line = { name: 'Ann', text: '<i>"héllo"</i> 🦊' };
  ann.emit('chat', line).emit('chat', { name: 'Ann', text: 'x'.repeat(501) }).emit('chat', null);
  await eventually(() => bob.got.chat.length && ann.got.notice.length === 2);
  bob.emit('chat', { name: 'Bob', text: 'hi' });
  await eventually(() => ann.got.chat.length > 1 && bob.got.chat.length > 1);
  for (const { got } of [ann, bob]) assert.deepEqual(got.chat, [line, { name: 'Bob', text: 'hi' }]);
  for (let i = 0; i < 100; i++) bob.emit('chat', line);
  assert.match(await eventually(() => bob.got.notice[0]), /too fast/);
});

test('others move evenly at any rate of syncs', () => {
  const ground = new Ground({ side: 2, spacing: 1000, heights: [0, 0, 0, 0] });
  const east = { velocity: { x: 8, y: 0, z: 0 }, direction: { x: 1, y: 0, z: 0 }, isGrounded: true, isIdling: false };
  for (const framesBetween of [1, 2, 6, 12]) {
    // Moves are made every 110 ms, so some syncs repeat one, and syncs are up to 18 ms late.
    const known = (now) => ({ ...east, position: { x: 8 * (now - (now % 0.11)), y: 0, z: 0 }, age: (now % 0.11) * 1000 });
    const reckoning = new Reckoning(known(0), 0, ground, 20);
    for (let frame = 1, last = 0; frame < 600; frame++) {
      if (frame % framesBetween === 0) reckoning.hear(known(frame / 60 - (frame % 7) * 0.003), frame / 60);
      const { x } = reckoning.at(frame / 60);
      assert.ok(Math.abs((x - last) * 60 - 8) < 1, `${framesBetween}: a step of ${x - last}`);
      last = x;
    }
  }
});
