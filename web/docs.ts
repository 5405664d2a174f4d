import { h, render } from 'preact';
import { Header } from './header.js';

declare function SwaggerUIBundle(options: object): void;

const dark = matchMedia('(prefers-color-scheme: dark)');
const followScheme = (): boolean => document.documentElement.classList.toggle('dark-mode', dark.matches);
dark.addEventListener('change', followScheme);
followScheme();

render(h(Header, { current: 'API' }), document.getElementById('header')!);
SwaggerUIBundle({ url: 'openapi.yaml', dom_id: '#reference', tryItOutEnabled: true, validatorUrl: null });
