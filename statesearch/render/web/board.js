// Draws the grid: cells on a canvas at a pixel each, and marks in SVG over it.

const ALL = -1;
const WALL = 1;
const LEVELS = 15;
const LETTER_CELL = 12; // on a cell of fewer pixels, only a few letters are drawn
const FEW_LETTERS = 60;
const [ARROW_GAP, LABEL_GAP] = [70, 24]; // pixels
const [MOST_ARROWS, MOST_DOTTED_CELLS] = [60, 50000];
const FRONTIER = [245, 110, 0];
const byId = (id) => document.getElementById(id);

function element(name, attributes = {}, ...children) {
  const drawn = ["svg", "g", "rect", "path", "text"].includes(name);
  const node = drawn
    ? document.createElementNS(byId("marks").namespaceURI, name)
    : document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children); // a string stays text
  return node;
}

function patch(kind, x, y, radius, round) {
  const box = { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
  return element("rect", { class: kind, ...box, rx: round ? radius : 2 });
}

function endMark(letter, x, y, radius, kind = "end") {
  const text = element("text", { x, y, "font-size": radius * 1.35 }, letter);
  return [patch(kind, x, y, radius, letter === "S"), text];
}

// A letter takes the place of the cross; a space leaves the mark empty.
function eventMark(kind, x, y, radius, letter) {
  const disc = patch("event", x, y, radius, kind % 2 === 0);
  if (letter) return [disc, element("text", { x, y, "font-size": radius * 1.5 }, letter)];
  const arm = radius * 0.42;
  const d = `M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
  return radius > 4 ? [disc, element("path", { class: "cross", d })] : [disc];
}

class Board {
  constructor(world, visits) {
    Object.assign(this, { world, visits, zoom: 1, scale: 1 });
    const canvas = Object.assign(byId("cells"), { width: world.cols, height: world.rows });
    this.context = canvas.getContext("2d");
    this.image = this.context.createImageData(world.cols, world.rows);
    this.tones = world.ground.map((kind) => 16 * world.kinds[kind].tone);
    const visited = (cell) => visits.first[cell] < visits.first[cell + 1];
    this.wallsReached = this.tones.some((tone, cell) => tone === 16 * WALL && visited(cell));
  }

  countsVisits(layer) {
    return layer === ALL && this.visits.revisits && this.visits.mostVisits > 1;
  }

  visitLevel(count) {
    return 1 + Math.floor(((LEVELS - 1) * (count - 1)) / (this.visits.mostVisits - 1));
  }

  // Paints the search after `step` steps, and returns the cell that the last of them visited.
  paint(step, layer) {
    const { first, steps, layers, costs, topCost, lastStep } = this.visits;
    const { colors, tones } = this;
    const pixels = new Uint32Array(this.image.data.buffer);
    const recent = step === lastStep ? step : step - Math.ceil(lastStep / 100);
    const counting = this.countsVisits(layer);
    const dots = []; // on the walls that have been reached
    let latest = null;
    for (let cell = 0; cell < pixels.length; cell++) {
      let count = 0;
      let cost = 0;
      let last = -1;
      for (let i = first[cell]; i < first[cell + 1] && steps[i] < step; i++) {
        if (layer !== ALL && layers[i] !== layer) continue;
        if (count++ === 0) cost = costs[i];
        last = steps[i];
      }
      let color = tones[cell];
      if (count && last >= recent) color = colors.length - 1;
      else if (count && counting) color += this.visitLevel(count);
      else if (count) color += 1 + Math.floor(((LEVELS - 1) * cost) / (topCost || 1));
      if (count && last === step - 1) latest = cell;
      if (count && tones[cell] === 16 * WALL && this.dotted) dots.push(cell);
      pixels[cell] = colors[color];
    }
    byId("dots").setAttribute("d", dots.map((cell) => `M${this.centre(cell)}h.1`).join(""));
    this.context.putImageData(this.image, 0, 0);
    return latest;
  }

  // Fits the grid to the window, times the zoom.
  resize() {
    const { rows, cols } = this.world;
    const frame = byId("window");
    const padding = 22;
    const tallest = Math.max(Math.min(innerHeight - 270, 1.1 * innerWidth), 300);
    const fit = Math.min((frame.offsetWidth - padding) / cols, (tallest - padding) / rows, 56);
    const scale = (this.scale = fit * this.zoom);
    // A dot for each reached wall would be slow on a grid with very many cells.
    const palettes = this.world.palettes.slice(rows * cols > MOST_DOTTED_CELLS ? 1 : 0);
    [, this.palette] = palettes.find(([least]) => scale >= least);
    this.dotted = this.palette === this.world.palettes[0][1];
    const bytes = [...this.palette, FRONTIER].flatMap((color) => [...color, 255]);
    this.colors = new Uint32Array(new Uint8Array(bytes).buffer);
    byId("cells").style.imageRendering = scale < 1 ? "auto" : "pixelated";
    frame.style.maxHeight = `${tallest + 1}px`;
    Object.assign(byId("board").style, { width: `${cols * scale}px`, height: `${rows * scale}px` });
  }

  centre(cell) {
    const { cols } = this.world;
    return [((cell % cols) + 0.5) * this.scale, (Math.floor(cell / cols) + 0.5) * this.scale];
  }

  cellAt(event) {
    const { rows, cols } = this.world;
    const box = byId("board").getBoundingClientRect();
    const row = Math.floor((event.clientY - box.top) / this.scale);
    const col = Math.floor((event.clientX - box.left) / this.scale);
    return row >= 0 && row < rows && col >= 0 && col < cols ? row * cols + col : null;
  }

  outline(id, cell) {
    const box = byId(id);
    box.toggleAttribute("hidden", cell === null);
    if (cell === null) return;
    const [x, y] = this.centre(cell);
    const side = Math.max(this.scale, 8);
    const place = { x: x - side / 2, y: y - side / 2, width: side, height: side };
    // A dark line on a light one, so that it shows on a wall as well as on open ground.
    box.replaceChildren(...["halo", "line"].map((kind) => element("rect", { class: kind, ...place })));
  }

  // The moves of the path that end in a layer, with each straight stretch as one line.
  trace(layer) {
    const { path, pathLayers, bends } = this.world;
    const shown = (i) => i > 0 && i < path.length && (layer === ALL || pathLayers[i] === layer);
    const point = (i) => this.centre(path[i]).map((value) => value.toFixed(1)).join(" ");
    const parts = [];
    for (let i = 1; i < path.length; i++) {
      if (!shown(i)) continue;
      if (!shown(i - 1)) parts.push(`M${point(i - 1)}`);
      if (bends[i]) {
        const [y, x] = bends[i].map((value) => (value + 0.5) * this.scale);
        parts.push(`Q${x} ${y} ${point(i)}`);
        continue;
      }
      const [a, b, c] = [i - 1, i, i + 1].map((at) => path[at] % this.world.cols);
      const straight = path[i + 1] - path[i] === path[i] - path[i - 1] && c - b === b - a;
      if (!straight || !shown(i + 1) || bends[i + 1]) parts.push(`L${point(i)}`);
    }
    return parts.join("");
  }

  // Heads that point along the path, each in the middle of a move that is no jump.
  arrows(layer, size) {
    const { path, pathLayers, bends } = this.world;
    const stride = Math.ceil(Math.max(ARROW_GAP / this.scale, path.length / (MOST_ARROWS * this.zoom)));
    const parts = [];
    for (let i = (Math.min(stride, path.length - 1) >> 1) + 1; i > 0 && i < path.length; i += stride) {
      if (bends[i] || path[i] === path[i - 1] || (layer !== ALL && pathLayers[i] !== layer)) continue;
      const [[a, b], [c, d]] = [this.centre(path[i - 1]), this.centre(path[i])];
      const [x, y] = [c - a, d - b].map((part) => (part * size) / Math.hypot(c - a, d - b));
      parts.push(`M${(a + c - x) / 2 - y} ${(b + d - y) / 2 + x}l${x + y} ${y - x}l${y - x} ${-x - y}`);
    }
    return parts.join("");
  }

  // What is left of the budget after each event, as far as the labels do not overlap.
  drawLabels(radius) {
    const taken = new Set();
    const labels = new DocumentFragment();
    for (const [cell, text] of this.world.left) {
      const [x, y] = this.centre(cell);
      const [col, row] = [x, y].map((value) => Math.floor(value / LABEL_GAP));
      const near = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((right) => `${row + down} ${col + right}`));
      if (this.scale < LABEL_GAP && near.some((square) => taken.has(square))) continue;
      taken.add(`${row} ${col}`);
      const up = y > radius + 2 ? radius + 2 : -radius - 7; // there may be no room above
      labels.append(element("text", { class: "left", x: x + radius + 3 * text.length + 2, y: y - up }, text));
    }
    byId("left").replaceChildren(labels);
  }

  drawMarks(layer) {
    const { world, scale, tones } = this;
    const bold = Math.max(scale * 0.24, 2.5);
    const crowded = world.path.length * bold > 0.2 * tones.length * scale;
    const width = crowded ? Math.max(Math.min(bold, scale * 0.3), 2) : bold;
    const line = (kind, d, size) => element("path", { class: kind, d, "stroke-width": size });
    const d = this.trace(layer);
    const route = new DocumentFragment();
    if (layer !== ALL) route.append(line("path elsewhere", this.trace(ALL), width));
    if (width >= 2.5) route.append(line("casing", d, width + 2.5));
    const heads = this.arrows(layer, Math.max(width * 1.1, 5));
    const thin = Math.max(width / 2, 2);
    if (width >= 2.5) route.append(line("casing", heads, thin + 2.5));
    route.append(line("path", d, width), line("path arrows", heads, thin));
    if (scale >= LETTER_CELL) {
      const stops = new Set(Object.keys(world.bends).flatMap((i) => [world.path[i - 1], world.path[i]]));
      for (const cell of stops) route.append(patch("stop", ...this.centre(cell), width * 0.8, true));
    }
    byId("route").replaceChildren(route);

    const choices = [[...world.characters, ...world.letters], world.letters, []];
    const letters = new Map(choices.find((each) => scale >= LETTER_CELL || each.length <= FEW_LETTERS));
    const written = new DocumentFragment();
    for (const [cell, letter] of letters) written.append(...this.letterMark(cell, letter));
    byId("letters").replaceChildren(written);

    const events = new Map(world.events.flatMap(([, cells], kind) => cells.map((cell) => [cell, kind])));
    const ends = new Map(world.goal === null ? [] : [[world.goal, world.goalLetter]]);
    for (const cell of world.starts) ends.set(cell, "S");
    const endMarks = [...ends].flatMap(([cell, letter]) =>
      endMark(letter, ...this.centre(cell), Math.max(scale * 0.42, 8), events.has(cell) ? "event" : "end"),
    );
    byId("ends").replaceChildren(...endMarks);

    const radius = Math.max(scale * 0.36, letters.size ? 7 : events.size <= 200 ? 5.5 : 2.5);
    const eventMarks = new DocumentFragment();
    for (const [cell, kind] of events) {
      if (ends.has(cell)) continue;
      eventMarks.append(...eventMark(kind, ...this.centre(cell), radius, letters.get(cell)));
    }
    byId("events").replaceChildren(eventMarks);
    this.drawLabels(radius);
  }

  letterMark(cell, letter) {
    const [x, y] = this.centre(cell);
    const [red, green, blue] = this.palette[this.tones[cell]];
    const fine = this.scale < LETTER_CELL;
    const light = !fine && 3 * red + 6 * green + blue < 1000;
    const style = { class: light ? "light" : "", "font-size": Math.max(this.scale * 0.55, 10) };
    const text = element("text", { x, y, ...style }, letter);
    return fine ? [patch("end", x, y, 7, false), text] : [text];
  }

  // `moving` says whether the pieces are shown, and not the search.
  drawLegend(layer, costText, moving) {
    const { world, visits } = this;
    const icon = (...shapes) => element("svg", {}, ...shapes);
    const swatch = (color) => element("i", { style: `background: rgb(${color})` });
    const bar = (colors) => element("span", { class: "swatches" }, ...colors.map(swatch));
    const ramp = (indexes) => bar(indexes.map((index) => this.palette[index]));
    const entries = [];
    if (moving) {
      entries.push([icon(patch("piece", 9, 9, 7)), "piece"]);
      entries.push([icon(patch("piece moved", 9, 9, 7)), "just moved"]);
    } else {
      if (world.starts.length) entries.push([icon(...endMark("S", 9, 9, 8)), "start"]);
      if (world.goal !== null) entries.push([icon(...endMark(world.goalLetter, 9, 9, 8)), "goal"]);
      const stroke = element("path", { class: "path", d: "M2 9h14", "stroke-width": 4 });
      if (world.path.length > 1) entries.push([icon(stroke), "path"]);
      const lettered = new Set(world.letters.map(([cell]) => cell));
      world.events.forEach(([caption, cells], kind) => {
        entries.push([icon(...eventMark(kind, 9, 9, 7, lettered.has(cells[0]) && " ")), caption]);
      });
      const label = element("text", { class: "left", x: 9, y: 9 }, "n");
      if (world.left.length) entries.push([icon(label), `${world.layerName} after it`]);
    }
    const heated = visits.total && !moving;
    const named = world.kinds.filter((kind) => kind.tone && !kind.shaded);
    for (const [name, tone] of new Map(named.map((kind) => [kind.name, kind.tone]))) {
      entries.push([ramp([16 * tone]), name]);
      if (tone === WALL && this.wallsReached && heated) {
        const reached = ramp([16 * tone + 8]);
        reached.classList.toggle("dotted", this.dotted);
        entries.push([reached, `${name} reached`]);
      }
    }
    const shades = world.kinds.filter((kind) => kind.shaded).map((kind) => 16 * kind.tone);
    if (shades.length) entries.push([ramp(shades), "cell value, low to high"]);
    if (heated) entries.push([ramp([0]), "not explored"], [bar([FRONTIER]), "frontier"]);
    const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
    if (heated && this.countsVisits(layer)) {
      const levels = new Set(upTo(visits.mostVisits).map((count) => this.visitLevel(count)));
      entries.push(["1", ramp([...levels]), `${visits.mostVisits} visits to a cell`]);
    } else if (heated) {
      const levels = ramp(upTo(visits.topCost ? LEVELS : 1));
      entries.push([costText(0), levels, `${costText(visits.topCost)} ${visits.measure} to reach a cell`]);
    }
    byId("legend").replaceChildren(...entries.map((entry) => element("li", {}, ...entry)));
  }
}
