openapi: 3.1.0
info:
  title: Priorlens
  version: '1'
  license: { name: Apache-2.0, identifier: Apache-2.0 }
  description: |
    Scores text for toxicity and sentiment, and shows which words caused each score.

    A request holds at most 256 texts and 2 MB, and a text at most 102,400 bytes of UTF-8. Offsets count
    UTF-16 units of the text as sent. Errors are RFC 9457 problem documents.

    The routes that speak the Perspective and OpenAI protocols follow those services' own definitions.
servers: [{ url: / }]
security: [{}, { apiKey: [] }]
tags:
  - { name: scoring, description: 'Scores, explanations and moderation.' }
  - { name: models, description: Models and their versions. }
  - { name: operation, description: 'Probes, metrics and feedback.' }

paths:
  /v1/models/{name}/predict:
    post:
      operationId: predict
      tags: [scoring]
      summary: Score texts
      parameters: [$ref: '#/components/parameters/Name', $ref: '#/components/parameters/Pin']
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/PredictRequest' }
            example: { text: you are an idiot }
      responses:
        '200':
          description: One result for each text, in order.
          content: { application/json: { schema: { $ref: '#/components/schemas/PredictReply' } } }
        '429': { $ref: '#/components/responses/Overloaded' }
        default: { $ref: '#/components/responses/Problem' }

  /v1/models/{name}/explain:
    post:
      operationId: explain
      tags: [scoring]
      summary: Score texts and weigh their words
      parameters: [$ref: '#/components/parameters/Name', $ref: '#/components/parameters/Pin']
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/ExplainRequest' }
            example: { text: you are an idiot, methods: [ig, lime] }
      responses:
        '200':
          description: One result for each text, in order.
          content: { application/json: { schema: { $ref: '#/components/schemas/ExplainReply' } } }
        '429': { $ref: '#/components/responses/Overloaded' }
        default: { $ref: '#/components/responses/Problem' }

  /v1/models/{name}/neighbors:
    get:
      operationId: neighbors
      tags: [scoring]
      summary: Find the nearest words in the model's embedding space
      parameters:
        - $ref: '#/components/parameters/Name'
        - $ref: '#/components/parameters/Pin'
        - name: word
          in: query
          required: true
          schema: { type: string, minLength: 1, maxLength: 200 }
          example: idiot
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 100, default: 10 } }
      responses:
        '200':
          description: The nearest word comes first.
          content: { application/json: { schema: { $ref: '#/components/schemas/NeighborsReply' } } }
        '429': { $ref: '#/components/responses/Overloaded' }
        default: { $ref: '#/components/responses/Problem' }

  /v1/moderate:
    post:
      operationId: moderate
      tags: [scoring]
      summary: Decide whether to allow, review or block texts
      parameters: [$ref: '#/components/parameters/Pin']
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/ModerateRequest' }
            example: { text: you are an idiot }
      responses:
        '200':
          description: One result for each text, in order.
          content: { application/json: { schema: { $ref: '#/components/schemas/ModerateReply' } } }
        '429': { $ref: '#/components/responses/Overloaded' }
        default: { $ref: '#/components/responses/Problem' }

  /v1/models:
    get:
      operationId: listModels
      tags: [models]
      summary: List the models
      responses:
        '200':
          description: Every model, by name.
          content: { application/json: { schema: { $ref: '#/components/schemas/ModelList' } } }
        default: { $ref: '#/components/responses/Problem' }

  /v1/models/{name}:
    get:
      operationId: getModel
      tags: [models]
      summary: Get a model's card and versions
      parameters: [$ref: '#/components/parameters/Name', $ref: '#/components/parameters/Pin']
      responses:
        '200': { $ref: '#/components/responses/Model' }
        default: { $ref: '#/components/responses/Problem' }
    put:
      operationId: uploadModel
      tags: [models]
      summary: Upload a version
      description: The file, of up to 1 GB, is tried in a separate process before it is stored.
      security: [adminToken: []]
      parameters:
        - $ref: '#/components/parameters/Name'
        - name: activate
          in: query
          description: With `false`, only requests that pin the new version get it.
          schema: { type: boolean, default: true }
      requestBody:
        required: true
        content: { application/octet-stream: { schema: { type: string, format: binary } } }
      responses:
        '201':
          description: The version is stored.
          content: { application/json: { schema: { $ref: '#/components/schemas/ModelRef' } } }
        '429': { $ref: '#/components/responses/Overloaded' }
        default: { $ref: '#/components/responses/Problem' }
    delete:
      operationId: deleteModel
      tags: [models]
      summary: Delete an uploaded model with all of its versions
      security: [adminToken: []]
      parameters: [$ref: '#/components/parameters/Name']
      responses:
        '204': { description: The model is gone. }
        default: { $ref: '#/components/responses/Problem' }

  /v1/models/{name}/rollback:
    post:
      operationId: rollBack
      tags: [models]
      summary: Go back to the version that was active before
      security: [adminToken: []]
      parameters: [$ref: '#/components/parameters/Name']
      responses:
        '200': { $ref: '#/components/responses/Activated' }
        default: { $ref: '#/components/responses/Problem' }

  /v1/models/{name}/versions/{version}/activate:
    post:
      operationId: activateVersion
      tags: [models]
      summary: Make a version the active one
      security: [adminToken: []]
      parameters: [$ref: '#/components/parameters/Name', $ref: '#/components/parameters/Version']
      responses:
        '200': { $ref: '#/components/responses/Activated' }
        default: { $ref: '#/components/responses/Problem' }

  /v1/models/{name}/versions/{version}:
    delete:
      operationId: deleteVersion
      tags: [models]
      summary: Delete a version that is not active
      security: [adminToken: []]
      parameters: [$ref: '#/components/parameters/Name', $ref: '#/components/parameters/Version']
      responses:
        '204': { description: The version is gone. }
        default: { $ref: '#/components/responses/Problem' }

  /v1/feedback:
    get:
      operationId: exportFeedback
      tags: [operation]
      summary: Download the saved feedback as training data
      security: [adminToken: []]
      responses:
        '200':
          description: One JSON object a line, with `text` and a score for each label.
          content: { text/plain: { schema: { type: string } } }
        default: { $ref: '#/components/responses/Problem' }

  /healthz:
    get:
      operationId: liveness
      tags: [operation]
      summary: Is the process alive?
      security: []
      responses:
        '200': { $ref: '#/components/responses/Healthy' }

  /readyz:
    get:
      operationId: readiness
      tags: [operation]
      summary: Should this replica get traffic?
      security: []
      responses:
        '200': { $ref: '#/components/responses/Healthy' }
        '503': { $ref: '#/components/responses/Problem' }

  /metrics:
    get:
      operationId: metrics
      tags: [operation]
      summary: Prometheus metrics
      security: []
      responses:
        '200':
          description: The text exposition format.
          content: { text/plain: { schema: { type: string } } }

components:
  securitySchemes:
    apiKey:
      type: http
      scheme: bearer
      description: One of `PRIORLENS_API_KEYS`. Needed only where the operator has set some.
    adminToken:
      type: http
      scheme: bearer
      description: The value of `PRIORLENS_ADMIN_TOKEN`. With none set, changes are refused.

  parameters:
    Name:
      name: name
      in: path
      required: true
      schema: { $ref: '#/components/schemas/ModelName' }
      example: toxicity
    Version:
      name: version
      in: path
      required: true
      schema: { $ref: '#/components/schemas/Version' }
    Pin:
      name: version
      in: query
      description: Use this version in place of the active one.
      schema: { $ref: '#/components/schemas/Version' }

  responses:
    Model:
      description: The model.
      content: { application/json: { schema: { $ref: '#/components/schemas/ModelInfo' } } }
    Activated:
      description: The version that is now active.
      content: { application/json: { schema: { $ref: '#/components/schemas/ModelRef' } } }
    Healthy:
      description: Yes.
      content: { application/json: { schema: { $ref: '#/components/schemas/Health' } } }
    Overloaded:
      description: The queue is full, and nothing was done.
      headers:
        Retry-After: { description: Seconds to wait., required: true, schema: { type: integer } }
      content: { application/problem+json: { schema: { $ref: '#/components/schemas/Problem' } } }
    Problem:
      description: |
        400: the request does not match this document. 401, 403: the key or token is missing, wrong or not
        set up. 404: no such model or version. 409: the change conflicts with what is in use. 413: past a
        limit. 422: well formed, but the model or the file cannot do it. 503: the store is out of reach.
        507: the disk is full.
      content: { application/problem+json: { schema: { $ref: '#/components/schemas/Problem' } } }

  schemas:
    ModelName:
      description: A name has up to 64 lower-case letters, digits, `_`, `.` and `-`, and starts with a letter or digit.
      type: string
      pattern: '^[a-z0-9][a-z0-9_.-]{0,63}$'
    Version:
      description: A version is the first 16 hexadecimal digits of the SHA-256 of the model file.
      type: string
      pattern: '^[0-9a-f]{16}$'
    Text:
      description: At most 102,400 bytes of UTF-8. Send either `text` or `texts`.
      type: string
    Texts:
      type: array
      items: { $ref: '#/components/schemas/Text' }
      minItems: 1
      maxItems: 256
    Probability: { type: number, minimum: 0, maximum: 1 }
    Method: { type: string, enum: [ig, lime, cosine, counterfactual] }

    PredictRequest:
      type: object
      additionalProperties: false
      properties:
        text: { $ref: '#/components/schemas/Text' }
        texts: { $ref: '#/components/schemas/Texts' }
      not: &bothOrNeither
        oneOf: [required: [text, texts], not: { anyOf: [required: [text], required: [texts]] }]

    ExplainRequest:
      type: object
      additionalProperties: false
      properties:
        text: { $ref: '#/components/schemas/Text' }
        texts: { $ref: '#/components/schemas/Texts' }
        methods:
          description: By default, `ig` alone.
          type: array
          items: { $ref: '#/components/schemas/Method' }
          minItems: 1
          maxItems: 16
        label:
          description: The score to explain. By default the first, or for a softmax model the highest.
          type: string
          maxLength: 200
        ig: { $ref: '#/components/schemas/IgOptions' }
        lime: { $ref: '#/components/schemas/LimeOptions' }
        cosine: { $ref: '#/components/schemas/CosineOptions' }
        counterfactual: { $ref: '#/components/schemas/CounterfactualOptions' }
      not: *bothOrNeither
    IgOptions:
      type: object
      additionalProperties: false
      properties:
        steps:
          description: Fixes the number of steps. Models with exact IG ignore it.
          type: integer
          minimum: 1
          maximum: 1024
    LimeOptions:
      type: object
      additionalProperties: false
      properties:
        samples:
          description: By default 5,000, and fewer for a transformer.
          type: integer
          minimum: 10
          maximum: 50000
        seed: { type: integer, minimum: 0, maximum: 2147483647 }
        positions:
          description: One feature for each position, in place of one for each distinct word.
          type: boolean
    CosineOptions: { type: object, additionalProperties: false }
    CounterfactualOptions:
      type: object
      additionalProperties: false
      properties:
        threshold:
          description: The score to cross. By default, the one at which the text loses its label.
          $ref: '#/components/schemas/Probability'

    ModerateRequest:
      type: object
      additionalProperties: false
      properties:
        text: { $ref: '#/components/schemas/Text' }
        texts: { $ref: '#/components/schemas/Texts' }
        policy:
          description: A policy, or the name of one in the service's policy file. By default, `default`.
          oneOf: [{ type: string, maxLength: 200 }, $ref: '#/components/schemas/Policy']
      not: *bothOrNeither
    Policy:
      type: object
      additionalProperties: false
      properties:
        model:
          description: By default, `toxicity`.
          $ref: '#/components/schemas/ModelName'
        thresholds:
          description: By label. What is left out keeps the model's default.
          type: object
          additionalProperties: { $ref: '#/components/schemas/Thresholds' }
        block:
          description: Words or phrases that always block a text, in its links too.
          $ref: '#/components/schemas/Terms'
        ignore:
          description: Words or phrases that are taken out of a text before it is scored.
          $ref: '#/components/schemas/Terms'
    Thresholds:
      description: The scores from which a text is reviewed and blocked. `null` means never.
      type: object
      additionalProperties: false
      properties:
        review: { type: [number, 'null'], minimum: 0, maximum: 1 }
        block: { type: [number, 'null'], minimum: 0, maximum: 1 }
    Terms:
      type: array
      items: { type: string, minLength: 1, maxLength: 200 }
      maxItems: 10000

    ModelRef:
      type: object
      required: [name, version]
      properties:
        name: { $ref: '#/components/schemas/ModelName' }
        version: { $ref: '#/components/schemas/Version' }
    Scores:
      description: A probability for each of the model's scores.
      type: object
      additionalProperties: { $ref: '#/components/schemas/Probability' }
    Language:
      type: object
      required: [code, supported]
      properties:
        code: { description: 'ISO 639-1, or `und`.', type: string }
        supported: { description: 'When false, low scores do not show that the text is safe.', type: boolean }
    Prediction:
      type: object
      required: [scores, labels, language]
      properties:
        scores: { $ref: '#/components/schemas/Scores' }
        labels: { type: array, items: { type: string } }
        language: { $ref: '#/components/schemas/Language' }
    PredictReply:
      type: object
      required: [model, results]
      properties:
        model: { $ref: '#/components/schemas/ModelRef' }
        results: { type: array, items: { $ref: '#/components/schemas/Prediction' } }

    Token:
      description: '`text` is the slice of the text as sent from `start` up to `end`.'
      type: object
      required: [text, start, end, weight]
      properties:
        text: { type: string }
        start: { type: integer }
        end: { type: integer }
        weight: { type: number }
        polarity: { description: 'From the lexicon, where the model carries one.', type: number }
    Explanation:
      type: object
      required: [label, tokens]
      properties:
        label: { type: string }
        tokens: { type: array, items: { $ref: '#/components/schemas/Token' } }
        coherence:
          description: How far the weights agree with the lexicon, where the model carries one.
          type: [number, 'null']
    IgExplanation:
      allOf:
        - $ref: '#/components/schemas/Explanation'
        - type: object
          required: [baselineScore, delta]
          properties:
            baselineScore: { type: number }
            delta: { description: 'The sum of the weights, less `score - baselineScore`.', type: number }
            steps: { description: Present where IG is a numerical integral., type: integer }
            converged: { type: boolean }
    LimeExplanation:
      allOf:
        - $ref: '#/components/schemas/Explanation'
        - type: object
          required: [intercept, r2, samples, exhaustive]
          properties:
            intercept: { type: number }
            r2: { type: number }
            samples: { type: integer }
            exhaustive: { description: Every subset of the words was scored., type: boolean }
    CounterfactualExplanation:
      allOf:
        - $ref: '#/components/schemas/Explanation'
        - type: object
          required: [found, score, threshold, text]
          properties:
            found: { type: boolean }
            score: { description: The score of `text`., type: number }
            threshold: { type: number }
            text: { description: The text without the removed words., type: string }
    Explanations:
      type: object
      properties:
        ig: { $ref: '#/components/schemas/IgExplanation' }
        lime: { $ref: '#/components/schemas/LimeExplanation' }
        cosine: { $ref: '#/components/schemas/Explanation' }
        counterfactual: { $ref: '#/components/schemas/CounterfactualExplanation' }
    ExplainedPrediction:
      allOf:
        - $ref: '#/components/schemas/Prediction'
        - type: object
          required: [explanations]
          properties:
            explanations: { $ref: '#/components/schemas/Explanations' }
    ExplainReply:
      type: object
      required: [model, results]
      properties:
        model: { $ref: '#/components/schemas/ModelRef' }
        results: { type: array, items: { $ref: '#/components/schemas/ExplainedPrediction' } }

    Neighbor:
      type: object
      required: [word, similarity]
      properties:
        word: { type: string }
        similarity: { type: number }
    NeighborsReply:
      type: object
      required: [model, neighbors]
      properties:
        model: { $ref: '#/components/schemas/ModelRef' }
        neighbors: { type: array, items: { $ref: '#/components/schemas/Neighbor' } }

    Decision: { type: string, enum: [allow, review, block] }
    Span:
      type: object
      required: [text, start, end]
      properties:
        text: { type: string }
        start: { type: integer }
        end: { type: integer }
    ReasonKind: { type: string, enum: [score, term, language] }
    Reason:
      type: object
      required: [kind, decision, spans]
      properties:
        kind: { $ref: '#/components/schemas/ReasonKind' }
        decision: { $ref: '#/components/schemas/Decision' }
        label: { description: For a `score` reason., type: string }
        score: { description: For a `score` reason., type: number }
        threshold: { description: For a `score` reason., type: number }
        term: { description: 'For a `term` reason, as the policy spells it.', type: string }
        language: { description: For a `language` reason., type: string }
        spans: { type: array, items: { $ref: '#/components/schemas/Span' } }
    Moderation:
      type: object
      required: [decision, reasons, redacted, scores, language]
      properties:
        decision: { $ref: '#/components/schemas/Decision' }
        reasons: { type: array, items: { $ref: '#/components/schemas/Reason' } }
        redacted: { description: The text with the spans of every reason masked., type: string }
        scores: { $ref: '#/components/schemas/Scores' }
        language: { $ref: '#/components/schemas/Language' }
    ModerateReply:
      type: object
      required: [model, results]
      properties:
        model: { $ref: '#/components/schemas/ModelRef' }
        results: { type: array, items: { $ref: '#/components/schemas/Moderation' } }

    Device: { type: string, enum: [cpu, cuda] }
    Card:
      description: What the model's maker says about it, such as its data, priors, metrics and licence.
      type: object
      additionalProperties: true
      properties:
        description: { type: string }
        license: { type: string }
        metrics: { type: object, additionalProperties: { type: number } }
        unsupported:
          description: Methods that the model cannot serve, each with the reason.
          type: object
          additionalProperties: { type: string }
    VersionInfo:
      type: object
      required: [version, active, bytes, labels]
      properties:
        version: { $ref: '#/components/schemas/Version' }
        active: { type: boolean }
        bytes: { type: integer }
        labels: { type: array, items: { type: string } }
        uploadedAt:
          description: Absent for a file that the service was started with.
          type: string
          format: date-time
    ModelInfo:
      description: Describes the pinned version, or else the active one, or else the newest.
      type: object
      required: [name, version, device, kind, head, labels, thresholds, languages, methods, card, versions]
      properties:
        name: { $ref: '#/components/schemas/ModelName' }
        version: { $ref: '#/components/schemas/Version' }
        device: { $ref: '#/components/schemas/Device' }
        kind: { type: string, enum: [cnn, transformer] }
        head: { type: string, enum: [sigmoid, softmax] }
        labels: { description: The names of the scores., type: array, items: { type: string } }
        thresholds: { $ref: '#/components/schemas/Scores' }
        moderation:
          description: The default moderation thresholds, by label.
          type: object
          additionalProperties: { $ref: '#/components/schemas/Thresholds' }
        languages: { description: Empty means any language., type: array, items: { type: string } }
        methods: { type: array, items: { $ref: '#/components/schemas/Method' } }
        card: { $ref: '#/components/schemas/Card' }
        versions:
          description: The newest comes first.
          type: array
          items: { $ref: '#/components/schemas/VersionInfo' }
    ModelList:
      type: object
      required: [device, models]
      properties:
        device: { $ref: '#/components/schemas/Device' }
        models: { type: array, items: { $ref: '#/components/schemas/ModelInfo' } }

    Health:
      type: object
      required: [status]
      properties:
        status: { type: string }
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: { type: string }
        title: { type: string }
        status: { type: integer }
        detail: { description: The cause., type: string }
        field: { description: 'The field or parameter to change, such as `lime.samples`.', type: string }
