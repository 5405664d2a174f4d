import { ServiceError, type Failure } from '../../errors.js';

const DETAIL_TYPE = 'type.googleapis.com/google.commentanalyzer.v1alpha1.Error';

const STATUS_NAMES: Record<number, string> = {
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
  500: 'INTERNAL',
  503: 'UNAVAILABLE',
  507: 'RESOURCE_EXHAUSTED',
};

/** A refusal that Google's service makes too. Clients match on its message, so that stays word for word. */
export class PerspectiveError extends ServiceError {
  constructor(
    readonly errorType: string,
    message: string,
    readonly detail?: object,
  ) {
    super(400, message);
  }
}

export function invalid(message: string): PerspectiveError {
  return new PerspectiveError('INVALID_REQUEST', message);
}

export function errorBody({ status: code, message }: Failure, error: unknown): object {
  if (code in STATUS_NAMES) return { error: { code, message, status: STATUS_NAMES[code] } };
  const { errorType, detail } = error instanceof PerspectiveError ? error : invalid(message);
  const details = [{ '@type': DETAIL_TYPE, errorType, ...detail }];
  return { error: { code, message, status: 'INVALID_ARGUMENT', details } };
}
