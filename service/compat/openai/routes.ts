import express, { type RequestHandler, type Router } from 'express';
import { checkText } from '../../../core/limits.js';
import type { ServiceContext } from '../../context.js';
import { ServiceError, type Failure } from '../../errors.js';
import { bearerToken, clientSignal } from '../../http/exchange.js';
import type { ModelVersion } from '../../models/catalog.js';
import { errorsAs, MAX_BODY_BYTES } from '../http.js';
import { ASSESSED, ASSESSED_NAMES, checkCategories, resultOf } from './categories.js';

const MAX_INPUTS = 2048;
const CODES: Record<number, string> = { 401: 'invalid_api_key', 429: 'rate_limit_exceeded' };

function errorBody({ status, message, field }: Failure): object {
  const type = status >= 500 ? 'server_error' : status === 429 ? 'rate_limit_error' : 'invalid_request_error';
  return { error: { message, type, param: field ?? null, code: CODES[status] ?? null } };
}

function textsOf(input: unknown): string[] {
  const items = Array.isArray(input) ? input : [input];
  const refuse = (problem: string): Error => new ServiceError(400, `input ${problem}.`, 'input');
  if (items.length === 0 || items.length > MAX_INPUTS) throw refuse(`must hold 1 to ${MAX_INPUTS} items`);
  if (items.every((item) => typeof item === 'string')) return items;
  if (items.some((item) => item?.type === 'image_url')) throw refuse('holds an image. Only text is assessed');
  // Typed parts make up one message, which gets one result.
  if (items.every((item) => item?.type === 'text' && typeof item.text === 'string'))
    return [items.map(({ text }) => text).join('\n')];
  throw refuse('must be a string, an array of strings, or an array of {"type": "text", "text": ...}');
}

function checkModel({ name, manifest }: ModelVersion, relied: string[]): void {
  const needed = relied.flatMap((category) => ASSESSED.get(category)!.labels);
  const missing = needed.find((label) => !manifest.labels.includes(label));
  if (missing)
    throw new ServiceError(503, `The model "${name}" has no score "${missing}", which this route needs.`);
}

export function mountOpenai(router: Router, context: ServiceContext): void {
  const { openaiCategories: relied, compatModel } = context.config;
  checkCategories(relied);

  const admit: RequestHandler = (request, _, next) => {
    if (!context.acceptsKey(bearerToken(request)))
      throw new ServiceError(401, 'The API key is missing or wrong.');
    if (relied.length > 0) return next();
    const remedy = `Start the service with --openai-categories, naming those that you rely on among ${ASSESSED_NAMES}.`;
    throw new ServiceError(403, `This route is off. ${remedy}`);
  };

  const moderate: RequestHandler = async (request, response) => {
    const texts = textsOf(request.body?.input);
    texts.forEach((text, index) => checkText(text, texts.length > 1 ? `input[${index}]` : 'input'));
    const model = context.registry.resolve(compatModel);
    response.locals.model = model;
    checkModel(model, relied);
    const predictions = await context.score(model, texts, clientSignal(response));
    response.json({
      id: `modr-${response.getHeader('x-request-id')}`,
      model: `${model.name}@${model.version}`,
      results: predictions.map((prediction) => resultOf(prediction, relied)),
    });
  };

  const readJson = express.json({ limit: MAX_BODY_BYTES, type: () => true });
  router.post('/v1/moderations', admit, readJson, moderate, errorsAs(errorBody));
}
