/** The caller's input is at fault. The service answers it with a 4xx, the command with its message alone. */
export class InputError extends Error {
  override name = 'InputError';

  /** @param field the option or request field to change, such as `lime.samples` */
  constructor(
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

/** The input is well formed, but past a stated limit. */
export class LimitError extends InputError {
  override name = 'LimitError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
