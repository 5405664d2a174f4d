import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { PACKAGE_ROOT } from '../../core/shipped.js';

export interface Parameter {
  name: string;
  in: 'path' | 'query';
  required?: boolean;
  schema: object;
}

export interface Operation {
  operationId: string;
  security?: Record<string, unknown>[];
  parameters?: (Parameter | { $ref: string })[];
  requestBody?: { content: Record<string, { schema: object }> };
}

interface Spec {
  security: Record<string, unknown>[];
  paths: Record<string, Record<string, Operation>>;
  components: {
    parameters: Record<string, Parameter>;
    schemas: Record<string, { enum?: string[]; properties?: object }>;
  };
}

export const specText = readFileSync(join(PACKAGE_ROOT, 'openapi.yaml'), 'utf8');
export const spec: Spec = parse(specText);

export function parametersOf({ parameters = [] }: Operation): Parameter[] {
  return parameters.map((parameter) =>
    '$ref' in parameter ? spec.components.parameters[parameter.$ref.split('/').at(-1)!] : parameter,
  );
}
