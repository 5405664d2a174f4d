// Bundles the pages into dist/web/public. Run from the package's root.
import { copyFile, cp } from 'node:fs/promises';
import { build } from 'esbuild';

const OUT = 'dist/web/public';

/** Swagger UI comes ready-made. The rest are the licences of what the pages hold. */
const COPIED = {
  'swagger-ui.js': 'swagger-ui-dist/swagger-ui-bundle.js',
  'swagger-ui.css': 'swagger-ui-dist/swagger-ui.css',
  'swagger-ui.LICENSE.txt': 'swagger-ui-dist/LICENSE',
  'swagger-ui.NOTICE.txt': 'swagger-ui-dist/NOTICE',
  'swagger-ui-bundle.js.LICENSE.txt': 'swagger-ui-dist/swagger-ui-bundle.js.LICENSE.txt',
  'preact.LICENSE.txt': 'preact/LICENSE',
  'openapi-fetch.LICENSE.txt': 'openapi-fetch/LICENSE',
};

await build({
  entryPoints: ['web/app.ts', 'web/docs.ts', 'web/styles/app.css', 'web/styles/docs.css'],
  entryNames: '[name]',
  outdir: `${OUT}/assets`,
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['chrome111', 'firefox121', 'safari16.4'],
});
await cp('web/static', OUT, { recursive: true });
for (const [name, source] of Object.entries(COPIED))
  await copyFile(`node_modules/${source}`, `${OUT}/assets/${name}`);
