/** The part of JSON Schema that discovery documents share, so one definition checks requests and describes them. */
export interface Schema {
  type: 'object' | 'array' | 'string' | 'number' | 'integer' | 'boolean';
  properties?: Record<string, Schema>;
  additionalProperties?: Schema;
  items?: Schema;
}

const string: Schema = { type: 'string' };
const number: Schema = { type: 'number' };
const integer: Schema = { type: 'integer' };
const boolean: Schema = { type: 'boolean' };
const message = (properties: Record<string, Schema>): Schema => ({ type: 'object', properties });
const mapOf = (additionalProperties: Schema): Schema => ({ type: 'object', additionalProperties });
const listOf = (items: Schema): Schema => ({ type: 'array', items });

const score = message({ value: number, type: string });
const attributeScores = mapOf(
  message({ summaryScore: score, spanScores: listOf(message({ begin: integer, end: integer, score })) }),
);
const ofEveryRequest = {
  comment: message({ text: string, type: string }),
  context: message({}),
  languages: listOf(string),
  clientToken: string,
  communityId: string,
  sessionId: string,
};

export const SCHEMAS = {
  AnalyzeCommentRequest: message({
    ...ofEveryRequest,
    requestedAttributes: mapOf(message({ scoreType: string, scoreThreshold: number })),
    spanAnnotations: boolean,
    dropUnsupportedAttributes: boolean,
    doNotStore: boolean,
  }),
  AnalyzeCommentResponse: message({
    attributeScores,
    languages: listOf(string),
    detectedLanguages: listOf(string),
    clientToken: string,
  }),
  SuggestCommentScoreRequest: message({ ...ofEveryRequest, attributeScores }),
  SuggestCommentScoreResponse: message({ clientToken: string }),
};

export interface CommentRequest {
  comment?: { text?: string; type?: string };
  languages?: string[];
  clientToken?: string;
}

export interface AnalyzeRequest extends CommentRequest {
  requestedAttributes?: Record<string, { scoreType?: string; scoreThreshold?: number }>;
  spanAnnotations?: boolean;
  dropUnsupportedAttributes?: boolean;
}

export interface SuggestRequest extends CommentRequest {
  attributeScores?: Record<string, { summaryScore?: { value?: number; type?: string } }>;
}
