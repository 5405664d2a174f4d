import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Starts the built command. */
export function start(args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, ['dist/cli/main.js', ...args], {
    env: { ...process.env, FORCE_COLOR: '0', ...env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (data) => (output.stdout += data));
  child.stderr.setEncoding('utf8').on('data', (data) => (output.stderr += data));
  const done = once(child, 'close').then(([status]) => ({ status, ...output }));
  return { child, done };
}

export function run(args: string[], { input = '', env = {} } = {}) {
  const { child, done } = start(args, env);
  child.stdin.end(input);
  return done;
}

export function jsonLines(output: string) {
  return output
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
