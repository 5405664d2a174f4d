import { join } from 'node:path';
import { readDataset, type Dataset } from '../../core/data/dataset.js';
import { openTable } from '../../core/data/table.js';
import type { Model } from '../../core/index.js';
import { markdownTable } from '../docs.js';

/** A model, and the folder of public data to measure it on. */
export class Measuring {
  constructor(
    readonly model: Model,
    readonly dataDir: string,
  ) {}

  dataset(name: string, labels?: string[]): Promise<Dataset> {
    return readDataset(join(this.dataDir, `${name}.csv.gz`), { labels });
  }

  /** Every column of a file, by name. */
  async records(name: string): Promise<Record<string, string>[]> {
    const { columns, batches } = await openTable(join(this.dataDir, `${name}.csv.gz`), {
      textColumn: 'text',
    });
    const records = [];
    for await (const batch of batches) {
      for (const { cells } of batch)
        records.push(Object.fromEntries(columns.map((column, index) => [column, cells[index]])));
    }
    return records;
  }

  /** One label's scores and targets on a file. */
  async column(
    name: string,
    label: string,
    fileLabel = label,
  ): Promise<{ scores: number[]; targets: number[] }> {
    const { examples } = await this.dataset(name, [fileLabel]);
    const scores = await this.scores(
      examples.map(({ text }) => text),
      label,
    );
    return { scores, targets: examples.map(({ targets }) => targets[0]) };
  }

  async scores(texts: string[], label: string): Promise<number[]> {
    return (await this.model.predict(texts)).map(({ scores }) => scores[label]);
  }
}

export function shareOf<T>(items: T[], holds: (item: T, index: number) => boolean): number {
  return items.filter(holds).length / items.length;
}

export function figureTable(figures: Record<string, number | string>): string {
  const rows = Object.entries(figures).map(([name, value]) => [
    name,
    typeof value === 'number' ? value.toFixed(3) : value,
  ]);
  return markdownTable(['Measure', 'Value'], rows);
}
