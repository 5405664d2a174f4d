import { InvalidArgumentError, Option } from 'commander';

export function integer(min: number, max = Number.MAX_SAFE_INTEGER): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    const range = max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Expected a whole number ${range}.`);
  };
}

export function decimal(min: number, max = Infinity): (value: string) => number {
  return (value) => {
    if (value.trim() && Number(value) >= min && Number(value) <= max) return Number(value);
    const range = max === Infinity ? `of ${min} or more` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Expected a number ${range}.`);
  };
}

export function commaList(value: string): string[] {
  return value
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function deviceOption(): Option {
  return new Option('--device <device>', 'where the graphs run')
    .choices(['auto', 'cpu', 'cuda'])
    .default('auto')
    .env('PRIORLENS_DEVICE');
}
