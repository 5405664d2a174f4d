import { h, type JSX } from 'preact';

const PAGES = { Playground: './#', Models: './#models', API: 'docs' };

export function Header({ current }: { current: keyof typeof PAGES }): JSX.Element {
  const links = Object.entries(PAGES).map(([name, href]) =>
    h('a', { href, 'aria-current': name === current ? 'page' : undefined }, name),
  );
  return h(
    'header',
    { class: 'top' },
    h('img', { src: 'assets/icon.svg', alt: '' }),
    h('h1', null, 'Priorlens'),
    h('p', null, 'Every score, with the words behind it'),
    h('nav', null, links),
  );
}
