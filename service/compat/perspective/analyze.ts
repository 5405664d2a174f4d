import type { Prediction } from '../../../core/results.js';
import { isUnserved, labelOf, valueOf } from './attributes.js';
import type { Call } from './call.js';
import { PerspectiveError } from './errors.js';
import { checkScoreType, commentOf, requestReader } from './request.js';
import { SCHEMAS, type AnalyzeRequest } from './schemas.js';
import { sentencesOf, type Sentence } from './sentences.js';

interface Attribute {
  name: string;
  label: string;
  threshold: number;
}

const read = requestReader<AnalyzeRequest>(SCHEMAS.AnalyzeCommentRequest);

function attributesOf(request: AnalyzeRequest, { model: { manifest } }: Call): Attribute[] {
  const requested = Object.entries(request.requestedAttributes ?? {});
  if (requested.length === 0)
    throw new PerspectiveError('NO_REQUESTED_ATTRIBUTES', 'Missing requested_attributes');
  return requested
    .filter(([name]) => !(request.dropUnsupportedAttributes && isUnserved(name, manifest)))
    .map(([name, { scoreType, scoreThreshold = 0 }]) => {
      checkScoreType(scoreType, name);
      return { name, label: labelOf(name, manifest), threshold: scoreThreshold };
    });
}

/** As at Google, the languages that the caller names count, and the detected one only when there are none. */
function unsupportedLanguages(named: string[], { language }: Prediction, supported: string[]): string[] {
  if (named.length === 0) return language.supported ? [] : [language.code];
  if (supported.length === 0) return [];
  return named.filter((tag) => !supported.includes(tag.split(/[-_]/)[0].toLowerCase()));
}

function languageError(attribute: string, languages: string[], areNamed: boolean): PerspectiveError {
  const detail = { [areNamed ? 'requestedLanguages' : 'detectedLanguages']: languages, attribute };
  return new PerspectiveError(
    'LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE',
    `Attribute ${attribute} does not support request languages: ${languages.join(',')}`,
    { languageNotSupportedByAttributeError: detail },
  );
}

/** `undefined` when every score is under the attribute's threshold. */
function scoresOf(
  { label, threshold }: Attribute,
  whole: Prediction,
  spans: (Sentence & Prediction)[],
): object | undefined {
  const scoreOf = ({ scores }: Prediction): object | undefined => {
    const value = valueOf(label, scores);
    return value >= threshold ? { value, type: 'PROBABILITY' } : undefined;
  };
  const summaryScore = scoreOf(whole);
  const spanScores = spans
    .map((span) => ({ begin: span.begin, end: span.end, score: scoreOf(span) }))
    .filter(({ score }) => score);
  return spanScores.length > 0 ? { spanScores, summaryScore } : summaryScore && { summaryScore };
}

export async function analyze(call: Call): Promise<object> {
  const { context, model, body, signal } = call;
  const request = read(body);
  const text = commentOf(request);
  const attributes = attributesOf(request, call);

  // Unasked, Google gave one span for the whole comment, and many callers read their score from it.
  const sentences = request.spanAnnotations ? sentencesOf(text) : [{ begin: 0, end: text.length }];
  const parts = sentences.length > 1 ? sentences.map(({ begin, end }) => text.slice(begin, end)) : [];
  const [whole, ...ofParts] = await context.score(model, [text, ...parts], signal);
  const spans = sentences.map((sentence, index) => ({ ...sentence, ...(ofParts[index] ?? whole) }));

  const named = request.languages?.filter(Boolean) ?? [];
  const unsupported = unsupportedLanguages(named, whole, model.manifest.languages);
  if (unsupported.length > 0 && !request.dropUnsupportedAttributes)
    throw languageError(attributes[0].name, unsupported, named.length > 0);

  const served = unsupported.length > 0 ? [] : attributes;
  return {
    attributeScores: Object.fromEntries(served.map((each) => [each.name, scoresOf(each, whole, spans)])),
    languages: named.length > 0 ? named : [whole.language.code],
    detectedLanguages: [whole.language.code],
    clientToken: request.clientToken,
  };
}
