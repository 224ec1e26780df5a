// The controls of the replay. This follows visits.js and board.js in one module.

const PLAY_SECONDS = 12;
const SLOWEST_STEPS_A_SECOND = 6;
const LARGEST_CELL = 56;
const MOST_ROWS = 200;

const world = JSON.parse(byId("data").textContent);
world.ground = await inflate(world.ground);
world.path = await unpackColumn(world.path);
world.pathLayers = await unpackColumn(world.pathLayers);
const visits = await unpackVisits(world.visits, world.ground.length);
const board = new Board(world, visits);
const view = { step: visits.lastStep, layer: ALL, cell: null, timer: null };

const count = (number) => number.toLocaleString("en");
const costText = (cost) => (visits.rounded ? String(Number(cost.toPrecision(6))) : String(cost));
const clamp = (value, most) => Math.max(0, Math.min(value, most));

function show() {
  const finished = view.step === visits.lastStep;
  const latest = board.paint(view.step, view.layer);
  board.outline("latest", visits.stride === 1 && !finished ? latest : null);
  byId("route").toggleAttribute("hidden", !finished);
  byId("scrub").value = view.step;
  const done = Math.min(view.step * visits.stride, visits.total);
  const position = visits.total ? `${count(done)} of ${count(visits.total)} visits` : "";
  byId("position").textContent = position;
  byId("scrub").setAttribute("aria-valuetext", position);
  inspect(view.cell);
}

function inspect(cell) {
  view.cell = cell;
  board.outline("cursor", cell);
  if (cell === null) return;
  const kind = world.kinds[world.ground[cell]];
  const place = `Row ${Math.floor(cell / world.cols)}, column ${cell % world.cols}`;
  byId("cell-name").textContent = `${place}: ${kind.shaded ? "value " : ""}${kind.name}`;
  const layered = world.layers.length > 0;
  const row = (name, texts, kind = "") =>
    element("tr", { class: kind }, ...texts.filter(Boolean).map((text) => element(name, {}, text)));
  const rows = [];
  const end = visits.first[cell + 1];
  let i = visits.first[cell];
  for (; i < end && visits.steps[i] < view.step && rows.length < MOST_ROWS; i++) {
    const layer = layered && (world.layers[visits.layers[i]] || "-");
    const texts = [costText(visits.costs[i]), layer, visits.states?.[visits.steps[i]]];
    rows.push(row("td", texts, [ALL, visits.layers[i]].includes(view.layer) ? "" : "dim"));
  }
  const cost = visits.rounded ? "cost (rounded)" : "cost";
  const heading = row("th", [cost, layered && world.layerName, visits.states && "state"]);
  const parts = rows.length ? [element("table", {}, heading, ...rows)] : [];
  if (i < end) parts.push(element("p", {}, `Later visits: ${count(end - i)}.`));
  byId("cell-visits").replaceChildren(...parts);
  if (!parts.length) byId("cell-visits").append(visits.total ? "Never visited." : "");
}

function pause() {
  cancelAnimationFrame(view.timer);
  view.timer = null;
  byId("play").textContent = "Play";
  byId("inspector").setAttribute("aria-live", "polite");
}

function seek(step) {
  pause();
  view.step = clamp(step, visits.lastStep);
  show();
}

function togglePlay() {
  if (view.timer !== null || !visits.total) return pause();
  const from = view.step === visits.lastStep ? 0 : view.step;
  const began = performance.now();
  const rate = Math.max(visits.lastStep / PLAY_SECONDS, SLOWEST_STEPS_A_SECOND);
  const tick = () => {
    const played = Math.floor(((performance.now() - began) / 1000) * rate);
    const step = clamp(from + played, visits.lastStep);
    if (step === visits.lastStep) return seek(step);
    view.timer = requestAnimationFrame(tick);
    if (step === view.step) return;
    view.step = step;
    show();
  };
  byId("play").textContent = "Pause";
  byId("inspector").setAttribute("aria-live", "off");
  tick();
}

function chooseLayer(layer) {
  const choices = world.layers.length + 1;
  view.layer = ((layer + 1 + choices) % choices) - 1;
  byId("layer").value = view.layer;
  layOut();
}

function layOut() {
  board.resize();
  byId("zoom-out").disabled = board.zoom === 1;
  byId("zoom-in").disabled = board.scale >= LARGEST_CELL;
  board.drawMarks(view.layer);
  board.drawLegend(view.layer, costText);
  show();
}

function zoom(factor) {
  if (factor > 1 && board.scale >= LARGEST_CELL) return;
  board.zoom = Math.max(board.zoom * factor, 1);
  layOut();
  revealCursor();
}

function revealCursor() {
  if (view.cell !== null) byId("cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
}

function moveCursor(down, right) {
  const from = view.cell ?? world.starts[0] ?? 0;
  const row = clamp(Math.floor(from / world.cols) + down, world.rows - 1);
  inspect(row * world.cols + clamp((from % world.cols) + right, world.cols - 1));
  revealCursor();
}

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const KEYS = {
  " ": togglePlay,
  ",": () => seek(view.step - 1),
  ".": () => seek(view.step + 1),
  ArrowLeft: () => seek(view.step - 1),
  ArrowRight: () => seek(view.step + 1),
  Home: () => seek(0),
  End: () => seek(visits.lastStep),
  "[": () => chooseLayer(view.layer - 1),
  "]": () => chooseLayer(view.layer + 1),
  "+": () => zoom(2),
  "=": () => zoom(2),
  "-": () => zoom(0.5),
};

function onKey(event) {
  const { key, target } = event;
  if (event.metaKey || event.ctrlKey !== event.altKey) return; // both at once are AltGr
  // A control keeps the keys that already mean something to it.
  if (target.matches("select, .scroll") && (key === " " || key.length > 1)) return;
  if (target.matches("button") && key === " ") return;
  if (target.id === "window" && key in ARROWS) {
    moveCursor(...ARROWS[key].map((move) => move * (event.shiftKey ? 10 : 1)));
  } else if (key in KEYS) {
    KEYS[key]();
  } else {
    return;
  }
  event.preventDefault();
}

function point(event) {
  const cell = board.cellAt(event);
  if (cell !== null && cell !== view.cell) inspect(cell);
}

byId("transport").hidden = !visits.total;
byId("scrub").max = visits.lastStep;
byId("layers").hidden = !world.layers.length;
byId("layer-name").textContent = world.layerName;
byId("layer").append(new Option("all", ALL), ...world.layers.map((name, i) => new Option(name, i)));
byId("notes").append(...world.notes.map((note) => element("p", {}, note)));
byId("play").onclick = togglePlay;
byId("back").onclick = KEYS[","];
byId("forward").onclick = KEYS["."];
byId("zoom-in").onclick = KEYS["+"];
byId("zoom-out").onclick = KEYS["-"];
byId("scrub").oninput = (event) => seek(Number(event.target.value));
byId("layer").onchange = (event) => chooseLayer(Number(event.target.value));
byId("board").onpointermove = byId("board").onpointerdown = point;
byId("window").onfocus = () => view.cell ?? inspect(world.starts[0] ?? 0);
addEventListener("keydown", onKey);
addEventListener("resize", layOut);
chooseLayer(ALL);
document.body.dataset.ready = "true";
