// Where a team's outfield players, or one player, spent their time. A cell is a square metre.
import { clamp, h, svg } from "./dom.js";
import { pitch } from "./pitch.js";
import { DECIMETRES_PER_M, ESTIMATED, SEEN } from "./samples.js";

const BLUR_M = 2.5; // about a usual error, so that the map claims no finer detail
const HEAT_RGBA = [[40, 150, 130, 0], [70, 185, 130, 150], [190, 220, 80, 215], [255, 225, 70, 240], [255, 250, 215, 255]];

export function heatMap(match, choices) {
  const [columns, rows] = [match.pitch.length_m, match.pitch.width_m].map((size) => Math.round(size + 2 * match.pitch.margin_m));
  const heat = blurRows(blurRows(countVisits(match, choices, rows, columns), rows, columns), columns, rows);
  const [hottest, image] = [Math.max(...heat) || 1, new ImageData(columns, rows)];
  heat.forEach((value, index) => {
    const level = ((HEAT_RGBA.length - 1) * value) / hottest;
    const [from, to] = [HEAT_RGBA[Math.floor(level)], HEAT_RGBA[Math.ceil(level)]];
    image.data.set(from.map((channel, i) => channel + (level % 1) * (to[i] - channel)), 4 * index);
  });
  const canvas = h("canvas", { width: columns, height: rows });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return pitch(match, "Heat map", { under: svg("image", { href: canvas.toDataURL(), x: -columns / 2, y: -rows / 2, width: columns, height: rows }) });
}

function countVisits({ players, positions }, { team, player, period, onlySeen }, rows, columns) {
  const counts = new Float32Array(rows * columns);
  const [[periods], [homeAttacks]] = [positions.period, positions.homeAttacks];
  const turn = (team === "home" ? 1 : -1) / DECIMETRES_PER_M;
  const cell = (metres, size) => clamp(Math.floor(metres + size / 2), 0, size - 1);
  players.forEach((each, column) => {
    if (player ? each.id !== player : each.team !== team || each.role !== "player") return;
    const [state, xDm, yDm] = [positions.state[column], positions.xDm[column], positions.yDm[column]];
    for (let row = 0; row < positions.count; row++) {
      if (state[row] < (onlySeen ? SEEN : ESTIMATED) || (period && periods[row] !== period)) continue;
      const scale = turn * homeAttacks[row];
      counts[cell(-scale * yDm[row], rows) * columns + cell(scale * xDm[row], columns)]++;
    }
  });
  return counts;
}

// A Gaussian blur along each row. The result is transposed, so a second call blurs the columns and turns it back.
function blurRows(cells, rows, columns) {
  const reach = Math.ceil(3 * BLUR_M);
  const weights = Array.from({ length: reach + 1 }, (_, distance) => Math.exp(-0.5 * (distance / BLUR_M) ** 2));
  const blurred = new Float32Array(cells.length);
  cells.forEach((value, index) => {
    const [row, column] = [Math.floor(index / columns), index % columns];
    for (let to = Math.max(0, column - reach); to <= Math.min(columns - 1, column + reach); to++) {
      blurred[to * rows + row] += value * weights[Math.abs(to - column)];
    }
  });
  return blurred;
}
