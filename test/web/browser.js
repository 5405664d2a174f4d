import { execSync } from 'node:child_process';
import { chromium } from 'playwright-core';

const QUIET = ['background-networking', 'component-update', 'sync', 'quic', 'gpu'];

export function launch() {
  return chromium.launch({
    executablePath: execSync('command -v chromium', { encoding: 'utf8' }).trim(),
    args: ['--no-first-run', ...QUIET.map((feature) => `--disable-${feature}`)],
  });
}

/** Waits until every part of the playground shows the answer to the latest input. */
export async function settled(page) {
  await page.locator('.report').first().waitFor();
  await page.locator('[aria-busy="true"]').first().waitFor({ state: 'detached' });
}
