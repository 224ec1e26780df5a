// The controls of the replay. The scripts are joined into one module, and this is the last.

const PLAY_SECONDS = 12;
const SLOWEST_STEPS_A_SECOND = { search: 6, moves: 2.5 };
const MAX_CELL_PIXELS = 56;
const MAX_ROWS = 200;
const MAX_EVENTS_LISTED = 200;
const READABLE_CELL = 16; // pixels

const world = JSON.parse(byId("data").textContent);
world.ground = await inflate(world.ground);
world.path = await unpackColumn(world.path);
world.pathLayers = await unpackColumn(world.pathLayers);
const visits = await unpackVisits(world.visits, world.ground.length);
const board = new Board(world, visits);
const viewport = new Viewport(board);
// mode: whether the steps are those of the "search", or the "moves" of the pieces along the path.
// cell: the one that the panel describes. Unless it is pinned, it follows the mouse.
const view = { mode: "search", step: 0, layer: ALL, cell: null, pinned: false, timer: null };

const count = (number) => number.toLocaleString("en");
const costText = (aboveLeast) => {
  const cost = aboveLeast + visits.leastCost;
  return String(visits.rounded ? Number(cost.toPrecision(6)) : cost);
};
const clamp = (value, most) => Math.max(0, Math.min(value, most));
const moving = () => view.mode === "moves";
const lastStep = () => (moving() ? world.frames.length - 1 : visits.lastStep);
const pinnedCell = () => (view.pinned ? view.cell : null);
const placeOf = (cell) => `Row ${Math.floor(cell / world.cols)}, column ${cell % world.cols}`;

// `sliding` says that the view has just moved on by one step.
function show(sliding = false) {
  const finished = !moving() && view.step === visits.lastStep;
  const latest = board.paint(moving() ? 0 : view.step, view.layer);
  board.outline("latest", visits.stride === 1 && !finished ? latest : null);
  for (const id of ["route", "events", "left"]) byId(id).toggleAttribute("hidden", !finished);
  byId("ends").toggleAttribute("hidden", moving());
  byId("pieces").toggleAttribute("hidden", !moving());
  if (moving()) drawPieces(board, world.frames, view.step, sliding);
  byId("scrub").value = view.step;
  byId("position").textContent = position();
  byId("scrub").setAttribute("aria-valuetext", position());
  inspect(view.cell);
}

function position() {
  if (moving()) return world.frames[view.step].caption;
  const done = Math.min(view.step * visits.stride, visits.total);
  return visits.total ? `${count(done)} of ${count(visits.total)} visits` : "";
}

function inspect(cell) {
  view.cell = cell;
  board.outline("cursor", cell);
  byId("cursor").classList.toggle("pinned", view.pinned);
  document.body.classList.toggle("pinned", view.pinned);
  byId("unpin").hidden = !view.pinned;
  if (cell === null) {
    byId("cell-name").textContent = "Cell";
    byId("cell-visits").textContent = "Point at a cell to see what happened there. Click to pin it.";
    return;
  }
  const kind = world.kinds[world.ground[cell]];
  byId("cell-name").textContent = `${placeOf(cell)}: ${kind.shaded ? "value " : ""}${kind.name}`;
  const piece = moving() && piecesAt(world.frames, view.step).get(cell);
  const parts = moving() ? [piece ? `The piece ${piece} is here.` : "No piece is here."] : visitsTo(cell);
  byId("cell-visits").replaceChildren(...parts);
}

function visitsTo(cell) {
  const layered = world.layers.length > 0;
  const row = (name, texts, kind = "") =>
    element("tr", { class: kind }, ...texts.filter(Boolean).map((text) => element(name, {}, text)));
  const rows = [];
  const end = visits.first[cell + 1];
  let i = visits.first[cell];
  for (; i < end && visits.steps[i] < view.step && rows.length < MAX_ROWS; i++) {
    const layer = layered && (world.layers[visits.layers[i]] || "-");
    const texts = [costText(visits.costs[i]), layer, visits.states?.[visits.steps[i]]];
    rows.push(row("td", texts, [ALL, visits.layers[i]].includes(view.layer) ? "" : "dim"));
  }
  const cost = visits.rounded ? `${visits.measure} (rounded)` : visits.measure;
  const heading = row("th", [cost, layered && world.layerName, visits.states && "state"]);
  const parts = rows.length ? [element("table", {}, heading, ...rows)] : [];
  if (i < end) parts.push(element("p", {}, `Later visits: ${count(end - i)}.`));
  return parts.length ? parts : [visits.total ? "Never visited." : "No visits were recorded."];
}

function pin(cell) {
  view.pinned = cell !== null;
  inspect(cell);
  // On a narrow screen the panel lies over the foot of the page, and must not hide the cell.
  const panel = byId("inspector");
  if (cell === null || getComputedStyle(panel).position !== "fixed" || !viewport.shows(cell)) return;
  scrollBy(0, Math.max(viewport.pointOf(cell)[1] + board.scale - panel.getBoundingClientRect().top, 0));
}

function pause() {
  cancelAnimationFrame(view.timer);
  view.timer = null;
  byId("play").textContent = "Play";
  byId("inspector").setAttribute("aria-live", "polite");
}

function seek(step) {
  pause();
  goTo(clamp(step, lastStep()));
}

function goTo(step) {
  const sliding = step === view.step + 1;
  view.step = step;
  show(sliding);
}

function togglePlay() {
  if (view.timer !== null || !lastStep()) return pause();
  const from = view.step === lastStep() ? 0 : view.step;
  const began = performance.now();
  const rate = Math.max(lastStep() / PLAY_SECONDS, SLOWEST_STEPS_A_SECOND[view.mode]);
  const tick = () => {
    const played = Math.floor(((performance.now() - began) / 1000) * rate);
    const step = clamp(from + played, lastStep());
    if (step === lastStep()) return seek(step);
    view.timer = requestAnimationFrame(tick);
    if (step !== view.step) goTo(step);
  };
  byId("play").textContent = "Pause";
  byId("inspector").setAttribute("aria-live", "off");
  tick();
}

function chooseMode(mode) {
  pause();
  view.mode = byId("mode").value = mode;
  view.step = moving() ? 0 : lastStep();
  byId("transport").hidden = !lastStep();
  byId("scrub").max = lastStep();
  byId("layers").hidden = moving() || !world.layers.length;
  layOut();
}

function chooseLayer(layer) {
  const choices = world.layers.length + 1;
  view.layer = ((layer + 1 + choices) % choices) - 1;
  byId("layer").value = view.layer;
  layOut();
}

// `anchor` is a cell to keep in place on the screen; by default, the middle of the view is kept.
function layOut(anchor = null) {
  viewport.holding(anchor, () => board.resize());
  byId("zoom-out").disabled = board.zoom === 1;
  byId("zoom-in").disabled = board.scale >= MAX_CELL_PIXELS;
  board.drawMarks(view.layer);
  board.drawLegend(view.layer, costText, moving());
  show();
}

function zoom(factor) {
  if (factor > 1 && board.scale >= MAX_CELL_PIXELS) return;
  board.zoom = Math.max(board.zoom * factor, 1);
  layOut(pinnedCell());
}

function moveCursor(down, right) {
  const from = view.cell ?? world.starts[0] ?? 0;
  const row = clamp(Math.floor(from / world.cols) + down, world.rows - 1);
  pin(row * world.cols + clamp((from % world.cols) + right, world.cols - 1));
  if (!viewport.shows(view.cell)) viewport.centreOn(view.cell);
}

// Pins an event's cell, and zooms in until it can be told from its neighbours.
function visitEvent(cell) {
  pin(cell);
  board.zoom *= Math.max(READABLE_CELL / board.scale, 1);
  chooseMode("search");
  viewport.centreOn(cell);
  byId("window").scrollIntoView({ block: "nearest" });
}

function listEvents() {
  for (const [caption, cells, name] of world.events) {
    const buttons = cells.slice(0, MAX_EVENTS_LISTED).map((cell) => {
      const place = placeOf(cell).toLowerCase();
      const button = element("button", { "aria-label": `${name} at ${place}` }, place);
      return Object.assign(button, { onclick: () => visitEvent(cell) });
    });
    const more = cells.length - buttons.length;
    const list = element("div", { class: "scroll" }, ...buttons, more ? `and ${count(more)} more` : "");
    byId("event-list").append(element("h2", {}, caption), list);
  }
}

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const KEYS = {
  " ": togglePlay,
  ",": () => seek(view.step - 1),
  ".": () => seek(view.step + 1),
  ArrowLeft: () => seek(view.step - 1),
  ArrowRight: () => seek(view.step + 1),
  Home: () => seek(0),
  End: () => seek(lastStep()),
  "[": () => chooseLayer(view.layer - 1),
  "]": () => chooseLayer(view.layer + 1),
  "+": () => zoom(2),
  "=": () => zoom(2),
  "-": () => zoom(0.5),
  Escape: () => pin(null),
};

function onKey(event) {
  const { key, target } = event;
  if (event.metaKey || event.ctrlKey !== event.altKey) return; // both at once are AltGr
  // These keys do what the page lists, whichever control has the focus. Enter presses a button.
  if (target.id === "window" && key in ARROWS) {
    moveCursor(...ARROWS[key].map((move) => move * (event.shiftKey ? 10 : 1)));
  } else if (key in KEYS) {
    KEYS[key]();
  } else {
    return;
  }
  event.preventDefault();
}

function onHover(event) {
  const cell = event.type === "pointerleave" ? null : board.cellAt(event);
  if (!view.pinned && cell !== view.cell) inspect(cell);
}

function onClick(event) {
  const cell = board.cellAt(event);
  if (!viewport.dragged) pin(cell === pinnedCell() ? null : cell);
}

function onGridFocus({ target }) {
  if (target.matches(":focus-visible") && view.cell === null) pin(world.starts[0] ?? 0);
}

byId("modes").hidden = !(world.frames.length && world.starts.length);
byId("layer-name").textContent = world.layerName;
byId("layer").append(new Option("all", ALL), ...world.layers.map((name, i) => new Option(name, i)));
byId("notes").append(...world.notes.map((note) => element("p", {}, note)));
byId("play").onclick = togglePlay;
byId("back").onclick = KEYS[","];
byId("forward").onclick = KEYS["."];
byId("zoom-in").onclick = KEYS["+"];
byId("zoom-out").onclick = KEYS["-"];
byId("unpin").onclick = KEYS.Escape;
byId("scrub").oninput = (event) => seek(Number(event.target.value));
byId("layer").onchange = (event) => chooseLayer(Number(event.target.value));
byId("mode").onchange = (event) => chooseMode(event.target.value);
byId("board").onpointermove = byId("board").onpointerleave = onHover;
byId("board").onclick = onClick;
byId("window").onfocus = onGridFocus;
addEventListener("keydown", onKey);
// Firefox presses a focused button when Space is released.
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
addEventListener("resize", () => layOut());
listEvents();
board.resize();
chooseMode(world.frames.length > (world.starts.length ? 1 : 0) ? "moves" : "search");
document.body.dataset.ready = "true";
