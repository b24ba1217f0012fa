// A plain Socket.IO world. It trusts its clients, stores nothing, and broadcasts one sync to each copy of the world.
// Arguments: the port and the size of a copy.
import { createServer } from 'node:http';
import { Server } from 'socket.io';

const [port, worldSize] = process.argv.slice(2).map(Number);
const io = new Server(createServer().listen(port, '127.0.0.1'));
const worlds = [];
let lastId = 0;

io.on('connection', (socket) => socket.once('addnewplayer', ({ name, type }) => {
  const player = { id: ++lastId, name, type, position: { x: 0, y: 0, z: 0 } };
  let world = worlds.find(({ players }) => players.size < worldSize);
  if (!world) worlds.push((world = { room: `world ${worlds.length}`, players: new Set() }));
  world.players.add(player);
  socket.join(world.room);
  socket.emit('myid', { myID: player.id, players: [...world.players] });
  socket.to(world.room).emit('addnewplayer', player);
  socket.on('move', (motion) => Object.assign(player, motion));
  socket.on('disconnect', () => world.players.delete(player));
}));

setInterval(() => worlds.forEach(({ room, players }) => io.to(room).emit('sync', [...players])), 100);
