// Unpacks what compression.py packed.

async function inflate(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function unpackColumn(texts) {
  const planes = await Promise.all(texts.map(inflate));
  const values = new (planes.length === 2 ? Uint16Array : Uint32Array)(planes[0].length);
  planes.forEach((plane, byte) => {
    for (let i = 0; i < values.length; i++) values[i] += (plane[i] - 128) << (8 * byte);
  });
  for (let i = 1; i < values.length; i++) values[i] += values[i - 1];
  return values;
}

// The visits of a cell are those from first[cell] up to first[cell + 1], oldest first.
async function unpackVisits(packed, cells) {
  const first = new Uint32Array(cells + 1);
  if (!packed) return { first, total: 0, stride: 1, lastStep: 0 };
  const [counts, bits, layers, steps] = await Promise.all(
    [packed.counts, packed.costs, packed.layers, packed.steps].map(unpackColumn),
  );
  const costs = packed.rounded ? new Float32Array(bits.buffer) : bits;
  let mostVisits = 0;
  let topCost = 0;
  for (let cell = 0; cell < cells; cell++) {
    first[cell + 1] = first[cell] + counts[cell];
    mostVisits = Math.max(mostVisits, counts[cell]);
  }
  for (let i = 0; i < costs.length; i++) topCost = Math.max(topCost, costs[i]);
  const text = new TextDecoder().decode(await inflate(packed.states));
  const states = text ? text.split("\n") : null;
  const lastStep = Math.ceil(packed.total / packed.stride);
  return { ...packed, first, costs, layers, steps, states, mostVisits, topCost, lastStep };
}
