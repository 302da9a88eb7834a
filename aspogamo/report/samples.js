// The run's samples, and the pitch on which the page draws them.
const [ABSENT, ESTIMATED, SEEN] = [0, 1, 2];
const BALL = PLAYERS.length;
const DECIMETRES_PER_M = 10;
const MARKINGS = new Path2D(PITCH.markings);
const byId = (id) => document.getElementById(id);
const styleOf = (name) => getComputedStyle(document.body).getPropertyValue(name);

// Returns each group by name, as a list of series over time.
async function unpack({ samples: count, groups, packed }) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const values = new Int32Array(await new Response(inflated).arrayBuffer());
  let start = 0;
  const nextSeries = () => {
    const series = values.subarray(start, (start += count));
    for (let i = 1; i < count; i++) series[i] += series[i - 1];
    return series;
  };
  return { count, ...Object.fromEntries(groups.map(([name, size]) => [name, Array.from({ length: size }, nextSeries)])) };
}

// Clears a canvas, and returns its context in metres from the centre spot, with y down.
function blankPitch(canvas) {
  const [length, width] = [PITCH.length + 2 * PITCH.margin, PITCH.width + 2 * PITCH.margin];
  const scale = (canvas.clientWidth * devicePixelRatio) / length;
  [canvas.width, canvas.height] = [length * scale, width * scale];
  const context = canvas.getContext("2d");
  context.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
  return context;
}

function drawMarkings(context) {
  context.strokeStyle = styleOf("--marking");
  context.lineWidth = 0.2;
  context.stroke(MARKINGS);
}
