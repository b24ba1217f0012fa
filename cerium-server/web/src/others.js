// The other players: their avatars, and their names above them.
import { Avatar } from './avatar.js';
import { MathUtils, Vector3 } from './libraries.js';
import { Reckoning } from './reckoning.js';

export class Others {
  /** @type {Map<number, {avatar: Avatar, reckoning: Reckoning, label: HTMLElement}>} */
  #shown = new Map();
  #head = new Vector3();

  /**
   * @param {import('three').Scene} scene
   * @param {HTMLElement} labels
   * @param {import('./ground.js').Ground} ground
   * @param {import('./world.js').Rules} rules
   */
  constructor(scene, labels, ground, rules) {
    this.scene = scene;
    this.labels = labels;
    this.ground = ground;
    this.rules = rules;
  }

  /** Shows these players and no others. @param {import('./world.js').Player[]} players @param {number} now */
  sync(players, now) {
    const near = new Map(players.map((player) => [player.id, player]));
    for (const [id, { avatar, label }] of this.#shown) {
      if (near.get(id)?.type === avatar.kind) continue;
      avatar.removeFromParent();
      label.remove();
      this.#shown.delete(id);
    }
    for (const player of players) {
      const { reckoning, label } = this.#shown.get(player.id) ?? this.#add(player, now);
      reckoning.hear(player, now);
      if (label.textContent !== player.name) label.textContent = player.name;
    }
  }

  /** @param {import('./world.js').Player} player @param {number} now */
  #add(player, now) {
    const avatar = new Avatar(player.type);
    const label = this.labels.appendChild(document.createElement('span'));
    const other = { avatar, label, reckoning: new Reckoning(player, now, this.ground, this.rules.gravity) };
    this.scene.add(avatar);
    this.#shown.set(player.id, other);
    return other;
  }

  /** @param {number} now @param {number} seconds @param {import('three').Camera} camera @param {Vector3} me */
  draw(now, seconds, camera, me) {
    for (const { avatar, reckoning, label } of this.#shown.values()) {
      avatar.pose(reckoning.at(now), reckoning.motion, seconds);
      // Players shrink away before they leave the server's sight, rather than vanish.
      const size = MathUtils.clamp((this.rules.sight - avatar.position.distanceTo(me)) / 5, 0, 1);
      avatar.scale.setScalar(size);
      avatar.visible = size > 0;

      const head = this.#head.copy(avatar.position).setY(avatar.position.y + 2.35).project(camera);
      label.hidden = size < 0.5 || Math.abs(head.z) > 1;
      label.style.transform = `translate(calc(${(1 + head.x) * 50}vw - 50%), calc(${(1 - head.y) * 50}vh - 100%))`;
    }
  }
}
