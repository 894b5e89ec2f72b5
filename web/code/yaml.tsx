const TOKEN = /(^|\s)(#.*)|(\{\{.*?\}\}|\$\([\w-]+\.[^()\s]*\))|^([\s-]*)("[^"]*"|[\w./-]+)(?=:(?:\s|$))/g;
const LONGEST_LINE = 2000;

/** Colours the keys, references and comments of one line. It needs no other line, so any part of a file can be drawn. */
export function Yaml({ line }: { readonly line: string }) {
  if (line.length > LONGEST_LINE) return line;
  const pieces = [];
  let from = 0;
  for (const { 0: whole, 2: comment, 3: reference, 5: key, index } of line.matchAll(TOKEN)) {
    const text = comment ?? reference ?? key ?? '';
    const end = index + whole.length;
    const look = comment ? 'yaml-comment' : reference ? 'yaml-reference' : 'yaml-key';
    pieces.push(
      line.slice(from, end - text.length),
      <span key={index} className={look}>
        {text}
      </span>,
    );
    from = end;
  }
  return [...pieces, line.slice(from)];
}
