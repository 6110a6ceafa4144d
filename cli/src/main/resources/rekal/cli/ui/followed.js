// Finds a line of an earlier text in a later one.

const linesOf = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => line.trim());
const placesOf = (lines) => Map.groupBy(lines.keys(), (at) => lines[at]);

/**
 * The line's number now; undefined if that is in doubt. A blank line or a brace could be any other, so it is placed by an
 * anchor: the nearest line that each text has just once, or else the text's start or end. All in between must be unchanged.
 */
export function followed(earlier, later, number) {
  if (earlier === later) return number;
  const [before, after] = [linesOf(earlier), linesOf(later)];
  const [was, is] = [placesOf(before), placesOf(after)];
  const isAnchor = (line) => line && was.get(line).length === 1 && is.get(line)?.length === 1;
  const at = number - 1;
  if (!(at in before)) return undefined;
  for (const step of [-1, 1]) {
    let anchor = at;
    while (anchor + step in before && !isAnchor(before[anchor])) anchor += step;
    const edge = step < 0 ? 0 : after.length - 1;
    const shift = (isAnchor(before[anchor]) ? is.get(before[anchor])[0] : edge) - anchor;
    const first = Math.min(at, anchor);
    const between = before.slice(first, Math.max(at, anchor) + 1);
    if (between.every((line, offset) => line === after[first + offset + shift])) return number + shift;
  }
  return undefined;
}
