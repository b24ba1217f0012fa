// Chat has a connection of its own, so it works without the world, and the world without it.
import { io } from './libraries.js';
import { CONNECTING } from './world.js';

const MOST_LINES = 100;

/**
 * @param {string} url of the chat service
 * @param {string} name
 * @param {HTMLInputElement} input
 * @param {HTMLElement} lines
 */
export function joinChat(url, name, input, lines) {
  const socket = io(url, { ...CONNECTING, path: '/chat/', forceNew: true });

  /** @param {string[]} parts */
  function show(...parts) {
    const item = document.createElement('li');
    item.append(...parts.map((textContent) => Object.assign(document.createElement('bdi'), { textContent })));
    lines.append(item);
    if (lines.children.length > MOST_LINES) lines.firstElementChild?.remove();
    lines.scrollTop = lines.scrollHeight;
  }

  function showState() {
    input.disabled = !socket.connected;
    input.placeholder = socket.connected ? 'Press Enter to chat' : 'Chat is away. Reconnecting…';
  }

  socket.on('connect', showState).on('disconnect', showState).on('connect_error', showState);
  socket.on('chat', (/** @type {{name: string, text: string}} */ line) => show(line.name, line.text));
  socket.on('notice', (/** @type {string} */ notice) => show('Not sent:', notice));

  input.form?.addEventListener('submit', (event) => {
    event.preventDefault();
    if (input.value.trim()) socket.emit('chat', { name, text: input.value });
    input.value = '';
    input.blur();
  });
  addEventListener('keydown', (event) => {
    if (event.key === 'Escape') input.blur();
    if (event.key === 'Enter' && event.target !== input) {
      event.preventDefault();
      input.focus();
    }
  });
}
