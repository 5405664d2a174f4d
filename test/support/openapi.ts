import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { parse } from 'yaml';

export const spec = parse(readFileSync('openapi.yaml', 'utf8'));

/** Replies may gain fields, so the document leaves them open. Here they are closed, to catch a field that it lacks. */
function closed(schema: any): any {
  if (typeof schema !== 'object' || schema === null) return schema;
  if (Array.isArray(schema)) return schema.map(closed);
  const copy = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, closed(value)]));
  if (schema.allOf) {
    const parts = schema.allOf.map(
      (part: any) => spec.components.schemas[part.$ref?.split('/').at(-1)] ?? part,
    );
    const properties = Object.assign({}, ...parts.map((part: any) => part.properties));
    return closed({ type: 'object', properties, required: parts.flatMap((part: any) => part.required) });
  }
  return schema.type === 'object' && schema.properties ? { additionalProperties: false, ...copy } : copy;
}

const ajv = new Ajv2020({ strict: false, validateFormats: false });
ajv.addSchema({ components: closed(spec.components) }, 'spec');

export function expectToMatchSchema(name: string, value: unknown) {
  const validate = ajv.getSchema(`spec#/components/schemas/${name}`)!;
  validate(value);
  expect(validate.errors).toBeNull();
}
