// Draws the pieces of one frame. Each frame is stored as its difference from the one before.

const SLIDE_MILLISECONDS = 220;

function piecesAt(frames, step) {
  const pieces = new Map();
  for (const { removed, added } of frames.slice(0, step + 1)) {
    for (const cell of removed) pieces.delete(cell);
    for (const [cell, piece] of added) pieces.set(cell, piece);
  }
  return pieces;
}

// With `sliding`, the pieces that have just moved glide in from where they were.
function drawPieces(board, frames, step, sliding) {
  const { arrivals } = frames[step];
  const radius = Math.max(board.scale * 0.4, 6);
  const [trails, marks] = [new DocumentFragment(), new DocumentFragment()];
  for (const [cell, piece] of piecesAt(frames, step)) {
    const [x, y] = board.centre(cell);
    const size = radius * Math.min(1.3, 2.4 / [...piece].length);
    const square = patch(cell in arrivals ? "piece moved" : "piece", x, y, radius, false);
    const mark = element("g", {}, square, element("text", { x, y, "font-size": size }, piece));
    marks.append(mark);
    if ((arrivals[cell] ?? null) === null) continue;
    const [fromX, fromY] = board.centre(arrivals[cell]);
    const d = `M${fromX} ${fromY}L${x} ${y}`;
    trails.append(element("path", { class: "path", d, "stroke-width": Math.max(radius / 3, 2) }));
    if (sliding && !matchMedia("(prefers-reduced-motion)").matches) {
      const transform = [`translate(${fromX - x}px, ${fromY - y}px)`, "none"];
      mark.animate({ transform }, SLIDE_MILLISECONDS);
    }
  }
  byId("pieces").replaceChildren(trails, marks);
}
