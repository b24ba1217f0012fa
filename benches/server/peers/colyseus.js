// A plain Colyseus room: each report sets a player's place in the state, which goes out as patches.
// Arguments: the port and the room size.
import { Room, Server } from '@colyseus/core';
import { schema, t } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';

const [port, roomSize] = process.argv.slice(2).map(Number);
const Player = schema({ x: t.float32(), y: t.float32() }, 'Player');
const State = schema({ players: t.map(Player) }, 'State');

class Places extends Room {
  maxClients = roomSize;
  patchRate = 100;
  state = new State();

  onCreate() {
    this.onMessage('move', (client, [x, y]) => {
      const player = this.state.players.get(client.sessionId);
      player.x = x;
      player.y = y;
    });
  }

  onJoin(client) {
    this.state.players.set(client.sessionId, new Player());
  }

  onLeave(client) {
    this.state.players.delete(client.sessionId);
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define('places', Places);
await server.listen(port, '127.0.0.1');
