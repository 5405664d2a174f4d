import { decodeHTMLStrict } from 'entities/decode';

// Only real formatting counts as markup: "<you idiot>" must not hide its words.
const ELEMENTS =
  'a|abbr|b|big|blockquote|br|center|cite|code|dd|del|details|div|dl|dt|em|font|h[1-6]|hr|i|img|ins|kbd|li|mark|ol|p|pre|q|s|small|span|strike|strong|sub|summary|sup|table|tbody|td|th|thead|tr|tt|u|ul';
const ATTRIBUTE_NAME = '[a-z][\\w:-]*';
const ATTRIBUTE_VALUE = `"[^"<>]*"|'[^'<>]*'|[^\\s"'<>]+`;
const TAG = `</?(?:${ELEMENTS})(?:\\s+${ATTRIBUTE_NAME}=(?:${ATTRIBUTE_VALUE}))*\\s*/?>`;
const LINK = `\\b(?:https?://|www\\.)[^\\s<>"\\])]+`;
const ENTITY = '&#?\\w{1,32};';
const MARKUP = new RegExp(`${TAG}|${LINK}|${ENTITY}`, 'gi');
/** Attributes whose values a reader sees. */
const PROSE_ATTRIBUTE = new RegExp(`\\s(?:alt|title)=(${ATTRIBUTE_VALUE})`, 'gi');
const MAY_HOLD_MARKUP = /[<&]|:\/\/|www\./i;

export interface PlainText {
  text: string;
  /** For each offset in `text`, the offset in the source. Absent when they are the same. */
  origins?: Int32Array;
}

/** The words that a reader sees: no tags or links, and entities decoded. */
export function withoutMarkup(source: string): PlainText {
  if (!MAY_HOLD_MARKUP.test(source)) return { text: source };
  const origins = new Int32Array(source.length + 1);
  let text = '';
  let position = 0;

  function copyUpTo(end: number): void {
    for (let offset = position; offset < end; offset++) origins[text.length + offset - position] = offset;
    text += source.slice(position, end);
    position = end;
  }
  function replaceUpTo(end: number, replacement: string): void {
    origins.fill(position, text.length, text.length + replacement.length);
    text += replacement;
    position = end;
  }

  for (const { 0: markup, index } of source.matchAll(MARKUP)) {
    copyUpTo(index);
    if (markup.startsWith('&')) {
      const decoded = decodeHTMLStrict(markup);
      if (decoded !== markup) replaceUpTo(index + markup.length, decoded);
      continue;
    }
    for (const attribute of markup.matchAll(PROSE_ATTRIBUTE)) {
      const end = index + attribute.index + attribute[0].length;
      replaceUpTo(end - attribute[1].length, ' ');
      copyUpTo(end);
    }
    replaceUpTo(index + markup.length, ' ');
  }
  copyUpTo(source.length);
  origins[text.length] = source.length;
  return { text, origins };
}
