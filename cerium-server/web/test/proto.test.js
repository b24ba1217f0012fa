// The rooms, spoken to through rooms.proto alone, with another protobuf library.
import assert from 'node:assert/strict';
import { connect } from 'node:net';
import { test } from 'node:test';
import protobuf from 'protobufjs';
import { eventually, server } from './harness.js';

const schema = protobuf.loadSync('../../cerium-net/proto/rooms.proto');
const encode = (name, fields) => schema.lookupType(name).encode(fields).finish();

function user(t, port) {
  const socket = connect(port, '127.0.0.1').on('error', () => {});
  t.after(() => socket.destroy());
  const got = { Ping: [], Response: [], LocationUpdate: [] };
  let bytes = Buffer.alloc(0);
  socket.on('data', (more) => {
    for (bytes = Buffer.concat([bytes, more]); bytes.length >= 5 && bytes.length >= bytes.readUInt32BE();) {
      const type = schema.lookupType(['Ping', 'Response', null, 'LocationUpdate'][bytes[4]]);
      got[type.name].push(type.toObject(type.decode(bytes.subarray(5, bytes.readUInt32BE())), { longs: Number, defaults: true }));
      bytes = bytes.subarray(bytes.readUInt32BE());
    }
  });
  function send(handlerId, name, fields) {
    const body = encode('CommonPacket', { handlerId, userId: 'anyone', version: '1.0.0', payload: encode(name, fields) });
    socket.write(Buffer.concat([Buffer.of(0, 0, 0, body.length + 5, 1), body]));
  }
  return { got, send };
}

test('the server speaks rooms.proto', async (t) => {
  const [{ tcpPort }, start] = [await server(t), Date.now()];
  const [ann, bob] = [user(t, tcpPort), user(t, tcpPort)];
  ann.send(2, 'LocationUpdatePayload', {});
  ann.send(0, 'InitialPayload', { deviceId: 'ann', playerId: 3, latency: 20 });
  ann.send(2, 'LocationUpdatePayload', { x: 1.5, y: -2 });
  await eventually(() => ann.got.LocationUpdate.length);
  const [refusal, welcome] = ann.got.Response;
  assert.deepEqual([refusal.handlerId, refusal.responseCode, JSON.parse(refusal.data)], [2, 10006, { message: 'log in first' }]);
  assert.deepEqual([welcome.responseCode, JSON.parse(welcome.data)], [0, { userId: '1', x: 0, y: 0, lastX: 0, lastY: 0 }]);

  bob.send(0, 'InitialPayload', { deviceId: 'bob' });
  bob.send(2, 'LocationUpdatePayload', {});
  assert.deepEqual(await eventually(() => bob.got.LocationUpdate[0]), { users: [{ id: '1', playerId: 3, x: 1.5, y: -2 }] });
  for (const { timestamp } of [welcome, await eventually(() => ann.got.Ping[0])]) assert.ok(start <= timestamp && timestamp <= Date.now());
});
