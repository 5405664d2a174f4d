import { Ajv2020, type ErrorObject, type ValidateFunction } from 'ajv/dist/2020.js';
import { ServiceError } from '../errors.js';
import { spec } from './spec.js';

// The tests check the document itself, which spares each start the compiling of JSON Schema's own schema.
const options = { strict: false, validateSchema: false, meta: false, verbose: true };
const forJson = new Ajv2020(options);
const forStrings = new Ajv2020({ ...options, coerceTypes: true, useDefaults: true, strictNumbers: true });

function fieldOf({ instancePath, params }: ErrorObject): string {
  const steps = instancePath.split('/').slice(1);
  const child = params.missingProperty ?? params.additionalProperty;
  return [...steps, ...(child === undefined ? [] : [child.slice(0, 100)])]
    .map((step, index) => (/^\d+$/.test(step) ? `[${step}]` : index === 0 ? step : `.${step}`))
    .join('');
}

function complaint({ keyword, params, parentSchema, message }: ErrorObject): string {
  const keys = Object.keys(parentSchema?.properties ?? {}).join(', ');
  switch (keyword) {
    case 'required':
      return 'is required.';
    case 'additionalProperties':
      return `is not known here. Known: ${keys || 'none'}.`;
    case 'type':
      return `must be ${keys ? `an object. Its keys are ${keys}` : [params.type].flat().join(' or ')}.`;
    case 'enum':
      return `must be one of ${params.allowedValues.join(', ')}.`;
    case 'pattern':
      return `is not valid. ${parentSchema?.description}`;
    default:
      return `${message}.`;
  }
}

function refusal(errors: ErrorObject[], whole: string): ServiceError {
  // Of the branches of a `oneOf`, the one that got furthest is the one that the caller meant.
  const error = errors.reduce((best, other) => (fieldOf(other).length > fieldOf(best).length ? other : best));
  if (error.keyword === 'not')
    return new ServiceError(
      400,
      'The body must be a JSON object with exactly one of text and texts.',
      'text',
    );
  const field = fieldOf(error) || whole;
  return new ServiceError(400, `${field} ${complaint(error)}`, field);
}

/**
 * A check that throws a 400 which names the field. The schema may refer to openapi.yaml, and is compiled on
 * first use. With `fromStrings`, values are turned in place into the schema's types, and get its defaults.
 */
export function checker(
  schema: object,
  whole: string,
  { fromStrings = false } = {},
): (value: unknown) => void {
  let validate: ValidateFunction | undefined;
  return (value) => {
    validate ??= (fromStrings ? forStrings : forJson).compile({ ...schema, components: spec.components });
    if (!validate(value)) throw refusal(validate.errors!, whole);
  };
}
