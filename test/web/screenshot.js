// Takes the README's picture of the playground. Usage: URL FILE
import { argv } from 'node:process';
import { launch, settled } from './browser.js';

const [url, path] = argv.slice(2);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1100, height: 700 }, reducedMotion: 'reduce' });
await page.goto(url);
await settled(page);
// The one word that Tab reaches is the heaviest.
await page.locator('.word[tabindex="0"]').first().click();
await settled(page);
await page.screenshot({ path, fullPage: true });
await browser.close();
