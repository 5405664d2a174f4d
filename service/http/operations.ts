import express, { type Express, type Request, type RequestHandler, type Response } from 'express';
import { ServiceError } from '../errors.js';
import { parametersOf, spec, type Operation, type Parameter } from './spec.js';
import { checker } from './validation.js';

const MAX_BODY_BYTES = 2 * 1024 * 1024;

/** Every parameter in openapi.yaml. An operation's own are checked, typed and given their defaults. */
export interface Parameters {
  name: string;
  version?: string;
  word: string;
  limit: number;
  activate: boolean;
}

export type Handler = (parameters: Parameters, request: Request, response: Response) => unknown;

// The body can only be JSON, so a missing or wrong Content-Type (as from `curl -d`) does no harm.
const parseJson = express.json({ limit: MAX_BODY_BYTES, type: () => true, strict: false });

function parameterChecker(parameters: Parameter[], place: Parameter['in']): (values: object) => void {
  const own = parameters.filter((parameter) => parameter.in === place);
  const schema = {
    properties: Object.fromEntries(own.map(({ name, schema }) => [name, schema])),
    required: own.filter(({ required }) => required).map(({ name }) => name),
    // A misspelt `activate=false` must not activate. Routes that take nothing ignore what probes may add.
    additionalProperties: parameters.length === 0,
  };
  return checker(schema, place, { fromStrings: true });
}

function stepsOf(operation: Operation, handler: Handler): RequestHandler[] {
  const checkPath = parameterChecker(parametersOf(operation), 'path');
  const checkQuery = parameterChecker(parametersOf(operation), 'query');
  const bodySchema = operation.requestBody?.content['application/json']?.schema;
  const checkBody = bodySchema && checker(bodySchema, 'body');
  const handle: RequestHandler = (request, response) => {
    const { params, query } = request;
    checkPath(params);
    checkQuery(query);
    checkBody?.(request.body);
    return handler({ ...query, ...params } as unknown as Parameters, request, response);
  };
  return checkBody ? [parseJson, handle] : [handle];
}

/** Builds the routes from openapi.yaml: for each operation its key check, its validation, and its handler. */
export function mountOperations(
  app: Express,
  handlers: Record<string, Handler>,
  guards: Record<string, RequestHandler[]>,
): void {
  for (const [path, operations] of Object.entries(spec.paths)) {
    const route = app.route(path.replaceAll(/\{(\w+)\}/g, ':$1'));
    for (const [method, operation] of Object.entries(operations)) {
      const schemes = (operation.security ?? spec.security).flatMap(Object.keys);
      const steps = stepsOf(operation, handlers[operation.operationId]);
      route[method as 'get'](...schemes.flatMap((scheme) => guards[scheme]), ...steps);
    }
    const allowed = Object.keys(operations).join(', ').toUpperCase();
    route.all((request, response) => {
      response.setHeader('allow', allowed);
      throw new ServiceError(405, `This route takes ${allowed}, not ${request.method}.`);
    });
  }
}
