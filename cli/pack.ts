import { existsSync, realpathSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from '../core/errors.js';
import { pack, type Packed, type PackOptions } from '../core/transformer/pack.js';
import { MIN_WINDOW } from '../core/transformer/settings.js';
import { commaList, integer } from './options.js';
import { printable } from './terminal.js';

function labelMap(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const pairs = commaList(value).map((pair) => pair.split('=').map((name) => name.trim()));
  if (pairs.some((names) => names.length !== 2 || names.includes(''))) {
    throw new InvalidArgumentError(
      'Expected OLD=NEW pairs, such as toxicity=toxic,identity_attack=identity_hate.',
    );
  }
  return { ...earlier, ...Object.fromEntries(pairs) };
}

function languageCodes(value: string): string[] {
  const codes = commaList(value.toLowerCase());
  if (codes.join() === 'any') return [];
  if (codes.length > 0 && codes.every((code) => /^[a-z]{2}$/.test(code))) return codes;
  throw new InvalidArgumentError('Expected two-letter ISO 639-1 codes, such as en,de, or "any".');
}

function summary(out: string, { bytes, manifest, settings }: Packed): string {
  const { labels, head, languages, card } = manifest;
  const flags = settings.flags.map((index) => labels[index]).join(', ');
  const worst = head === 'sigmoid' ? "each label's highest window" : flags && 'the most harmful window';
  return [
    `Wrote ${out} (${(bytes.length / 1e6).toFixed(1)} MB)`,
    `  labels      ${labels.join(', ')} (${head})`,
    `  harmful     ${flags || (head === 'sigmoid' ? 'all' : 'none')}`,
    `  languages   ${languages.join(', ') || 'any'}`,
    `  long texts  windows of ${settings.window} tokens, scored by ${worst || 'their mean'}`,
    `  IG          ${card.unsupported?.ig ? `not supported: ${card.unsupported.ig}` : 'supported'}`,
  ].join('\n');
}

export const command = new Command('pack')
  .description('make a model file from a Hugging Face text classifier exported to ONNX')
  .argument('<dir>', 'the export: config.json, tokenizer.json, and model.onnx or onnx/model.onnx')
  .requiredOption('--out <file>', 'the model file to write')
  .option('--graph <file>', 'another ONNX file in the folder, such as onnx/model_quantized.onnx')
  .option('--label-map <pairs>', 'rename labels: OLD=NEW,OLD=NEW', labelMap)
  .addOption(
    new Option('--head <head>', 'how logits become scores (default: from the config)').choices([
      'sigmoid',
      'softmax',
    ]),
  )
  .option(
    '--flags <labels>',
    'the harmful labels, on which moderation acts (default: the toxicity labels)',
    commaList,
  )
  .option(
    '--languages <codes>',
    'ISO 639-1 codes, or "any" (default: the language of the vocabulary)',
    languageCodes,
  )
  .option(
    '--window <tokens>',
    "the longest sequence (default: the model's own, up to 512)",
    integer(MIN_WINDOW, 8192),
  )
  .option('--half-embeddings', 'store the word embeddings in 16 bits, for a smaller file')
  .option('--description <text>', "for the model's card")
  .option('--license <name>', "for the model's card")
  .action(async (dir: string, { out, ...options }: PackOptions & { out: string }) => {
    const packed = await pack(dir, options);
    if (existsSync(out) && realpathSync(out) === realpathSync(packed.source)) {
      throw new InputError(
        `--out would overwrite the export's own graph, ${packed.source}. Choose another name.`,
      );
    }
    const { buffer, byteOffset, byteLength } = packed.bytes;
    await writeFileAtomic(out, Buffer.from(buffer, byteOffset, byteLength));
    console.error(printable(summary(out, packed)));
  });
