import { h, type ComponentChildren, type JSX } from 'preact';

export function Problem({ problem }: { problem?: string }): JSX.Element | null {
  return problem ? h('p', { class: 'problem', role: 'alert' }, problem) : null;
}

export function Field({ name, children }: { name: string; children?: ComponentChildren }): JSX.Element {
  return h('label', { class: 'field' }, h('span', null, name), children);
}

/** A probability, with a tick at its threshold. It repeats a number that stands beside it. */
export function Bar({ value, threshold }: { value: number; threshold?: number }): JSX.Element {
  const isOver = threshold !== undefined && value >= threshold;
  return h(
    'span',
    { class: isOver ? 'bar over' : 'bar', style: { '--value': value, '--threshold': threshold } },
    threshold !== undefined && h('i', null),
  );
}

export function Table({ head, rows }: { head: string[]; rows: ComponentChildren[][] }): JSX.Element {
  const headings = head.map((name) => h('th', { scope: 'col' }, name));
  const lines = rows.map((cells) => h('tr', null, ...cells.map((cell) => h('td', null, cell))));
  return h('table', null, h('thead', null, h('tr', null, headings)), h('tbody', null, lines));
}

/** Hands a form's fields to `use`, in place of sending them. */
export function onFields(use: (fields: FormData) => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    use(new FormData(event.currentTarget as HTMLFormElement));
  };
}

export const valueIn = (event: Event): string => (event.currentTarget as HTMLInputElement).value;
export const fixed = (value: number): string => value.toFixed(3);
export const signed = (value: number): string => `${value < 0 ? '−' : '+'}${fixed(Math.abs(value))}`;
export const shortVersion = (version: string): string => version.slice(0, 7);
