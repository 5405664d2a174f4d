import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';

export { Plot };

/**
 * Draws a plot with no browser, as a stand-alone SVG. A title, caption or legend would be HTML around the
 * SVG, so they are refused: label the marks, or put a legend on the page.
 * @example
 * toSvg({ marks: [Plot.line(points, { x: 'share', y: 'f1' })] });
 */
export function toSvg(options: Plot.PlotOptions): string {
  const plot = Plot.plot({ ...options, document: parseHTML('<html></html>').document });
  if (plot.localName !== 'svg') throw new TypeError('A plot with a title, caption or legend is not one SVG.');
  plot.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  return plot.outerHTML;
}
