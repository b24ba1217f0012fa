// Builds dist/libraries.js.gz from the locked npm packages. With --check, it fails if the file differs from them.
import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { build } from 'esbuild';

const target = 'dist/libraries.js.gz';
const { outputFiles, metafile } = await build({
  entryPoints: ['src/libraries.js'],
  bundle: true,
  minify: true,
  format: 'esm',
  legalComments: 'none',
  metafile: true,
  write: false,
});
const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
const licences = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  return `/*! ${name} ${version}\n\n${readFileSync(`${folder}/LICENSE`, 'utf8')}*/\n`;
});
const bundle = licences.join('') + outputFiles[0].text;

if (!process.argv.includes('--check')) {
  writeFileSync(target, gzipSync(bundle, { level: 9 }));
} else if (gunzipSync(readFileSync(target)).toString() !== bundle) {
  console.error(`${target} is out of date: run \`npm run bundle\``);
  process.exit(1);
}
