import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const mayImport = {
  core: [],
  client: [],
  trainer: ['core'],
  service: ['core'],
  web: ['client'],
  cli: ['core', 'client', 'trainer', 'service'],
};
const folders = [...Object.keys(mayImport), 'bench', 'test'];

const layers = Object.entries(mayImport).map(([folder, allowed]) => {
  const banned = folders.filter((other) => other !== folder && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${banned.join('|')})/`,
      message: `${folder}/ may import ${allowed.join(', ') || 'nothing of ours'}.`,
    },
  ];
  if (folder !== 'trainer') patterns.push({ regex: '^@tensorflow/', message: 'Only trainer/ loads it.' });
  return { files: [`${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
});

export default defineConfig(
  { ignores: ['dist', '.venv', '.cache', 'client/schema.ts'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['**/*.ts'],
    ignores: ['test/**'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/await-thenable': 'error',
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  layers,
);
