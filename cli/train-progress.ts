import { Presets, SingleBar } from 'cli-progress';
import type { TrainOptions } from '../trainer/index.js';
import { printable } from './terminal.js';

/** A bar for the running epoch, where there is a terminal, and a line for each finished one. */
export function trainingProgress(): Pick<TrainOptions, 'onStep' | 'onEpoch'> & { stop: () => void } {
  const format = 'epoch {epoch}/{epochs} {bar} {percentage}%  loss {loss}  {eta_formatted} left';
  const bar = new SingleBar(
    { format, clearOnComplete: true, barsize: 30, linewrap: true },
    Presets.shades_classic,
  );
  return {
    onStep({ epoch, epochs, step, steps, loss }) {
      const payload = { epoch, epochs, loss: loss.toFixed(4) };
      if (step === 1) bar.start(steps, step, payload);
      else bar.update(step, payload);
    },
    onEpoch({ epoch, trainLoss, devLoss, metrics, seconds, isBest }) {
      bar.stop();
      const figures = Object.entries(metrics).map(
        ([name, value]) => `${printable(name)} ${value.toFixed(3)}`,
      );
      const losses = `train loss ${trainLoss.toFixed(4)}, dev loss ${devLoss.toFixed(4)}`;
      console.error(`epoch ${epoch} (${seconds.toFixed(1)} s): ${losses}${isBest ? ', best so far' : ''}`);
      if (figures.length > 0) console.error(`  dev: ${figures.join(', ')}`);
    },
    stop: () => bar.stop(),
  };
}
