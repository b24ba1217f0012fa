// Two pages in real Chromium. With SCREENSHOTS set to a folder, it leaves full-sized pictures there.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { eventually, folder, freePort, player, server } from './harness.js';

const pictures = process.env.SCREENSHOTS;
const MARKUP = '<img src=x onerror=a()>';

test('two pages walk, chat, and outlive the world and chat in turn', async (t) => {
  const [http, chatHttp] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const worldArgs = ['--http', http, '--chat', `http://${chatHttp}`, '--database', `${folder()}/world.db`];
  const chat = await server(t, '--http', chatHttp, '--serve', 'chat', '--origin', `http://${http}`);
  let world = await server(t, ...worldArgs);

  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium']).toString().trim(),
    args: ['--enable-unsafe-swiftshader', '--disable-quic'],
  });
  t.after(() => browser.close());
  const faults = [];
  const draw = (page) => page.evaluate(() => window.awaited.splice(0).forEach((frame) => frame(performance.now())));
  async function picture(page, name) {
    if (!pictures) return;
    await draw(page);
    await page.screenshot({ path: `${pictures}/${name}.png` });
  }
  async function open(name, avatar) {
    const page = await browser.newPage({ viewport: pictures ? { width: 1100, height: 620 } : { width: 480, height: 400 } });
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => faults.push(error));
    page.on('console', (message) => /THREE|Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on('request', (request) => [http, chatHttp].includes(new URL(request.url()).host) || faults.push(request.url()));
    // Without a GPU, frames as fast as they come would starve the servers. So the test asks for each.
    await page.addInitScript(() => Object.assign(window, { awaited: [], requestAnimationFrame: (frame) => window.awaited.push(frame) }));
    await page.goto(world.url);
    await page.getByLabel('Your name').fill(name);
    await page.getByLabel(avatar).dispatchEvent('click');
    await picture(page, `join-${avatar}`);
    await page.keyboard.press('Enter');
    return page;
  }
  async function say(page, text) {
    await page.getByPlaceholder('Press Enter to chat').waitFor();
    await page.keyboard.press('Enter');
    await page.keyboard.insertText(text);
    await page.keyboard.press('Enter');
  }
  const texts = (page, selector) => page.locator(selector).allTextContents();

  const [ann, bob] = [await open('Ann', 'fox'), await open(MARKUP, 'wizard')];
  let observer = await player(t, world.url, { name: 'Observer', type: 'robot' });
  await eventually(async () => (await texts(ann, '#names span')).includes(MARKUP) && (await texts(bob, '#names span')).includes('Ann'));
  const start = await eventually(() => observer.sees('Ann'));
  assert.equal(start.type, 'fox');

  const labelOfAnn = () => draw(bob).then(() => bob.locator('#names span', { hasText: 'Ann' }).getAttribute('style'));
  const before = await eventually(labelOfAnn);
  await picture(ann, 'meeting');
  const annDid = (flag) => eventually(() => observer.got.sync.flat().some((one) => one.name === 'Ann' && one[flag]));
  for (const key of ['Shift', 'w', 'Space']) await ann.keyboard.down(key);
  await annDid('isJumping');
  await annDid('isRunning');
  await eventually(() => observer.sees('Ann')?.position.z < start.position.z - 3);
  for (const key of ['Shift', 'w', 'Space']) await ann.keyboard.up(key);
  await eventually(async () => (await labelOfAnn()) !== before);

  await say(bob, `Hello ${MARKUP}`);
  await eventually(async () => (await texts(ann, '#lines bdi')).join() === `${MARKUP},Hello ${MARKUP}`);
  assert.equal(await ann.locator('img').count(), 0);
  await picture(bob, 'chat');
  assert.equal(await world.metric('corrections_total'), 0);

  await eventually(() => observer.got.sync.slice(-25).every((players) => players.every((one) => one.isIdling && one.isGrounded)));
  const last = observer.sees('Ann');
  await world.kill();
  await ann.getByText('Connection lost').waitFor();
  await say(ann, 'Still here');
  await bob.getByText('Still here').waitFor();
  await picture(bob, 'lost');

  await chat.kill();
  world = await server(t, ...worldArgs);
  observer = await player(t, world.url, { name: 'Observer' });
  const back = await eventually(() => observer.sees('Ann'));
  assert.ok(back.id === last.id && Math.abs(back.position.z - last.position.z) < 0.05);
  await ann.getByText('Connection lost').waitFor({ state: 'hidden' });
  await ann.getByPlaceholder('Chat is away').waitFor();
  assert.deepEqual(faults, []);
});
