import type { NamedAudit } from './tables.js';

export { audit, type Audit, type AuditOptions } from './audit.js';
export { suspectsFile } from './suspects-file.js';
export type { Suspect } from './suspect.js';
export type { NamedAudit } from './tables.js';
export type { Template } from './templates.js';

/**
 * A self-contained HTML page for one audit, or for two side by side. The plotting library loads only here.
 * @example
 * const html = await auditReport({ model: 'toxicity', ...(await audit(model)) });
 */
export async function auditReport(first: NamedAudit, second?: NamedAudit): Promise<string> {
  return (await import('./report.js')).renderReport(second ? [first, second] : [first]);
}
