// Lays a letter's lines out so that a mail program has nothing to wrap.

const WIDTH = 68;
const JOINTS = /^(to|with|else)$/i;
// What the referee knows for a hex or a unit by its shape, as `letters/vocabulary.py` has it.
const NAME = /^([a-z]{0,3}\d{3,6}|(\d{1,2}x)?[a-z]{1,5}-[a-z-]*\d[\w/-]*)[,;.]?$/i;
const CAPITALS = /^[A-Z]{1,5}-[A-Z][\w-]*[,;.]?$/;
// The first word of `stack 0539` or `3 SU-2325`.
const LEADERS = /^(stack|\d{1,2})$/i;

const wordsOf = (text) => text.split(/\s+/).filter(Boolean);

// Whether the referee takes a line that starts with this word as more of the order above.
const carriesOn = (word) => [JOINTS, NAME, CAPITALS, /^stack$/i].some((kind) => kind.test(word));

// As one word, `3 x SU-2325` or `NW 1221` cannot be broken.
const closedUp = (line) =>
  line
    .replace(/(^|\s)(\d{1,2}) *[x*\u00d7] *(?=[a-z]+-)/gi, "$1$2x")
    .replace(/(^|\s)([NS][EW]) +(?=\d{4}\b)/gi, "$1$2");

// As many pieces to a line as fit. Each line after the first starts with `hanging`.
function filled(pieces, lead, hanging = lead) {
  const lines = [];
  for (const piece of pieces) {
    if (!lines.length) lines.push(lead + piece);
    else if (lastOf(lines).length + 1 + piece.length > WIDTH) lines.push(hanging + piece);
    else lines[lines.length - 1] += ` ${piece}`;
  }
  return lines;
}

function foldedOrder(line) {
  if (line.length <= WIDTH) return [line];
  const pieces = [];
  wordsOf(closedUp(line)).forEach((word, n, words) => {
    const isTied = !carriesOn(word) || [JOINTS, LEADERS].some((kind) => kind.test(words[n - 1]));
    pieces.push(n && isTied ? `${pieces.pop()} ${word}` : word);
  });
  const indent = /^\s/.test(line) ? "  " : "";
  return filled(pieces, indent, `${indent}    `);
}

// Free text, of which every line must say what it is.
function foldedProse(lead, text, mayStart = () => true) {
  const room = Math.max(WIDTH - lead.length, 1);
  const pieces = [];
  for (const word of text.match(new RegExp(`\\S{1,${room}}`, "gu")) ?? []) {
    const isTied = pieces.length && !mayStart(word) && lastOf(pieces).length + word.length < room;
    pieces.push(isTied ? `${pieces.pop()} ${word}` : word);
  }
  return filled(pieces, lead);
}

function foldedNote(line) {
  if (line.length <= WIDTH) return [line];
  const [lead] = line.match(/^\s*note\b(\s+(to|for)\b[^:]{0,30}:|:)?/i);
  const namesNoReader = (word) => !/^(to|for)$|^[@([]|:$/i.test(word);
  return foldedProse(`${lead.trim()} `, line.slice(lead.length), namesNoReader);
}

// A comment at the end of a line, or inside an order, goes above the order.
function folded(lines) {
  const blocks = [];
  let comments = [];
  for (const line of lines.flatMap((text) => text.split("\n"))) {
    const [, words, comment = ""] = line.match(/^([^#]*)(?:#(.*))?$/s);
    const isWhole = line.startsWith("#") && line.length <= WIDTH;
    comments.push(...(isWhole ? [line] : foldedProse("# ", comment)));
    if (!words.trim()) continue;
    const isNote = /^\s*note\b/i.test(words);
    const runsOn = blocks.length && !lastOf(blocks).isNote && carriesOn(wordsOf(words)[0]);
    if (!runsOn) blocks.push({ comments: [], lines: [], isNote });
    lastOf(blocks).comments.push(...comments);
    lastOf(blocks).lines.push(...(isNote ? foldedNote : foldedOrder)(words.trimEnd()));
    comments = [];
  }
  const apart = (some) => (some.length ? [...some, ""] : []);
  const laidOut = (block) => [
    ...apart(block.comments),
    ...block.lines.flatMap((line) => (block.isNote ? [line, ""] : line)),
  ];
  return [...blocks.flatMap(laidOut), ...apart(comments)];
}
