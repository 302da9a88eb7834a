// Everyone's position over time.
export const [ABSENT, ESTIMATED, SEEN] = [0, 1, 2];
export const DECIMETRES_PER_M = 10;
const NEAR_A_SAMPLE_MS = 250; // at the edge of a break, the nearest sample is still shown

// Returns each group by name, as a list of series over time.
export async function unpack({ samples: count, groups, packed }) {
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

// The last of some rising values that is at most `wanted`, or else the first.
export function rowAt(values, wanted) {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    [low, high] = values[middle] <= wanted ? [middle, high] : [low, middle - 1];
  }
  return low;
}

// The samples on either side of a time, and how far it lies between them; null in a break.
export function locate(samples, atS) {
  const [clockMs] = samples.clockMs;
  const row = rowAt(clockMs, 1000 * atS);
  const sinceMs = 1000 * atS - clockMs[row];
  if (samples.runsOn[0][row] && sinceMs >= 0) return { row, next: row + 1, share: sinceMs / (clockMs[row + 1] - clockMs[row]) };
  const near = [row, row + 1].find((each) => Math.abs(1000 * atS - clockMs[each]) <= NEAR_A_SAMPLE_MS);
  return near === undefined ? null : { row: near, next: near, share: 0 };
}

// One column, which is a player or last of all the ball; null if he is not on the pitch.
export function placeOf(samples, column, { row, next, share }) {
  const state = samples.state[column];
  if (state[row] === ABSENT) return null;
  const blend = ({ [column]: series }) => series[row] + (state[next] === ABSENT ? 0 : share) * (series[next] - series[row]);
  const [x, y, error] = [samples.xDm, samples.yDm, samples.errorDm].map((group) => blend(group) / DECIMETRES_PER_M);
  return { x, y, error, seen: state[row] === SEEN };
}
