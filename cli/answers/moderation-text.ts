import type { Moderation } from '../../service/moderation/moderate.js';
import { excerpt, oneLine } from '../tables.js';
import { printable } from '../terminal.js';

const DECISION_WIDTH = 8;
const REASONS_WIDTH = 42;

export function reasonsText({ reasons }: Moderation): string {
  const phrases = reasons.map((reason) => {
    if (reason.kind === 'score') return `${reason.label} ${reason.score.toFixed(2)}`;
    return reason.kind === 'term' ? `term "${reason.term}"` : `unsupported language (${reason.language})`;
  });
  return oneLine(phrases.join(', '));
}

export function moderationText(result: Moderation): string {
  const verdict = [result.decision, reasonsText(result)].filter(Boolean).join(': ');
  return `${verdict}\n${printable(result.redacted)}\n`;
}

export const MODERATION_HEADER = lineOf('decision', 'reasons', 'redacted');

export function moderationLine(result: Moderation): string {
  return lineOf(result.decision, reasonsText(result), excerpt(result.redacted));
}

function lineOf(decision: string, reasons: string, text: string): string {
  return `${decision.padEnd(DECISION_WIDTH)}  ${reasons.padEnd(REASONS_WIDTH)}  ${text}\n`;
}
