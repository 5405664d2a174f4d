import { randomUUID } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { AwsV4Signer } from 'aws4fetch';
import { decodeXML } from 'entities/decode';
import { chunks } from '../../core/collections.js';
import { InputError, messageOf } from '../../core/errors.js';
import { chunksOf, spool } from '../files.js';
import type { ObjectStore } from './objects.js';

const SMALL_OBJECT_MS = 10_000;
const MODEL_FILE_MS = 15 * 60_000;
const PARALLEL_READS = 16;

function elements(xml: string, name: string): string[] {
  return [...xml.matchAll(new RegExp(`<${name}>([^<]*)</${name}>`, 'g'))].map(([, text]) => decodeXML(text));
}

/** Any S3-compatible service. The address and the credentials come from the usual `AWS_*` variables alone. */
export class S3Store implements ObjectStore {
  private readonly bucketUrl: string;
  private readonly prefix: string;
  private readonly account: {
    accessKeyId: string;
    secretAccessKey: string;
    sessionToken?: string;
    region: string;
  };

  constructor(location: string, env: NodeJS.ProcessEnv) {
    const [, bucket, prefix] = /^s3:\/\/([\w.-]+)(?:\/+(.*?))?\/*$/.exec(location) ?? [];
    if (!bucket) throw new InputError('The store must be a folder or s3://bucket/prefix.', 'store');
    const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
    if (!accessKeyId || !secretAccessKey) {
      throw new InputError('An S3 store needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.', 'store');
    }
    const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1';
    const endpoint = env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL || `https://s3.${region}.amazonaws.com`;
    this.account = { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN, region };
    this.bucketUrl = `${endpoint.replace(/\/+$/, '')}/${bucket}`;
    this.prefix = prefix ? `${prefix}/` : '';
  }

  async list(prefix: string): Promise<string[]> {
    const keys: string[] = [];
    const url = `${this.bucketUrl}?list-type=2&prefix=${encodeURIComponent(this.prefix + prefix)}`;
    let token: string | undefined;
    do {
      const page = token ? `&continuation-token=${encodeURIComponent(token)}` : '';
      const xml = await (await this.send('GET', url + page)).text();
      // A proxy's own page must not pass for an empty store.
      if (!xml.includes('</ListBucketResult>')) throw new Error('the reply is not an S3 listing');
      keys.push(...elements(xml, 'Key').map((key) => key.slice(this.prefix.length)));
      [token] = elements(xml, 'NextContinuationToken');
    } while (token);
    return keys;
  }

  async read(key: string): Promise<string | undefined> {
    try {
      return await (await this.send('GET', this.urlOf(key))).text();
    } catch (error) {
      if ((error as { code?: string }).code !== 'NoSuchKey') throw error;
    }
  }

  async open(key: string): Promise<FileHandle> {
    const { body } = await this.send('GET', this.urlOf(key), {}, MODEL_FILE_MS);
    return spool(body as unknown as AsyncIterable<Uint8Array>);
  }

  async write(key: string, content: string | FileHandle): Promise<void> {
    const response = await (typeof content === 'string'
      ? this.send('PUT', this.urlOf(key), { body: content })
      : this.send('PUT', this.urlOf(key), await streaming(content), MODEL_FILE_MS));
    await response.arrayBuffer();
  }

  async delete(key: string): Promise<void> {
    await (await this.send('DELETE', this.urlOf(key))).arrayBuffer();
  }

  /** Objects cannot grow, so each line is one. */
  append(log: string, line: string): Promise<void> {
    return this.write(`${log}/${Date.now()}-${randomUUID()}.jsonl`, line);
  }

  async *readLog(log: string): AsyncIterable<string> {
    for (const keys of chunks(await this.list(`${log}/`), PARALLEL_READS))
      yield (await Promise.all(keys.map((key) => this.read(key)))).join('');
  }

  private urlOf(key: string): string {
    return `${this.bucketUrl}/${(this.prefix + key).split('/').map(encodeURIComponent).join('/')}`;
  }

  private async send(
    method: string,
    url: string,
    init: RequestInit = {},
    ms = SMALL_OBJECT_MS,
  ): Promise<Response> {
    const signer = new AwsV4Signer({ ...this.account, service: 's3', method, url, headers: init.headers });
    const { headers } = await signer.sign();
    const request = {
      redirect: 'manual',
      ...init,
      method,
      headers,
      signal: AbortSignal.timeout(ms),
    } as const;
    const response = await fetch(url, request).catch((error: Error) => {
      throw new Error(`S3 did not answer (${messageOf(error.cause ?? error)})`);
    });
    if (response.ok) return response;
    const [code = response.statusText] = elements(await response.text(), 'Code');
    const region = response.headers.get('x-amz-bucket-region') ?? this.account.region;
    const advice = region === this.account.region ? '' : `. Set AWS_REGION to the bucket's region, ${region}`;
    throw Object.assign(new Error(`S3 answered ${response.status} ${code}${advice}`), { code });
  }
}

/** S3 takes no body of unknown length. */
async function streaming(file: FileHandle): Promise<RequestInit> {
  const headers = { 'content-length': String((await file.stat()).size) };
  // Unless redirects are errors, fetch keeps a copy of the whole body in memory.
  return { body: chunksOf(file), duplex: 'half', redirect: 'error', headers } as unknown as RequestInit;
}
