import { InputError, LimitError } from '../core/errors.js';

/** A refusal with its own HTTP status, and a message that the caller may see. */
export class ServiceError extends Error {
  override name = 'ServiceError';

  constructor(
    readonly status: number,
    message: string,
    readonly field?: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export const RETRY_AFTER_SECONDS = 1;

export interface Failure {
  status: number;
  /** Safe to show to the caller. */
  message: string;
  field?: string;
}

export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes((error as NodeJS.ErrnoException).code ?? '');
}

/** The one map from errors to statuses. */
export function failureOf(error: unknown): Failure {
  if (error instanceof ServiceError || error instanceof InputError) {
    const status = error instanceof ServiceError ? error.status : error instanceof LimitError ? 413 : 422;
    return { status, message: error.message, field: error.field };
  }
  if (isDiskFull(error))
    return { status: 507, message: 'The disk of the store or of the temporary folder is full.' };
  // Express and its body parsers mark the caller's faults with a status.
  const { status = 500, message, limit } = error as Error & { status?: number; limit?: number };
  if (status === 400 && error instanceof SyntaxError)
    return { status, message: `The body is not JSON: ${message}`, field: 'body' };
  if (status === 413)
    return { status, message: `The body is over the limit of ${limit} bytes.`, field: 'body' };
  if (status < 500) return { status, message: `The request could not be read: ${message}` };
  return { status: 500, message: 'The service failed. Its log has the cause, under the id of this request.' };
}
