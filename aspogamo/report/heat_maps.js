// A heat map for each team, of its outfield players or of one player. A cell is a square metre.
const BLUR_M = 2.5; // about a usual error, so that the map claims no finer detail
const COLUMNS = Math.round(PITCH.length + 2 * PITCH.margin);
const ROWS = Math.round(PITCH.width + 2 * PITCH.margin);
const HEAT_RGBA = [[40, 150, 130, 0], [70, 185, 130, 150], [190, 220, 80, 215], [255, 225, 70, 240], [255, 250, 215, 255]];

function countVisits(samples, team, columns, period, leastState) {
  const counts = new Float32Array(ROWS * COLUMNS);
  const [[periods], [homeAttacks]] = [samples.period, samples.homeAttacks];
  const turn = (team === "home" ? 1 : -1) / DECIMETRES_PER_M;
  const cell = (metres, size) => Math.max(0, Math.min(size - 1, Math.floor(metres + size / 2)));
  for (const column of columns) {
    const [state, xDm, yDm] = [samples.state[column], samples.xDm[column], samples.yDm[column]];
    for (let row = 0; row < samples.count; row++) {
      if (state[row] < leastState || (period !== null && periods[row] !== period)) continue;
      const scale = turn * homeAttacks[row];
      counts[cell(-scale * yDm[row], ROWS) * COLUMNS + cell(scale * xDm[row], COLUMNS)]++;
    }
  }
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

function drawHeatMap(canvas, counts) {
  const heat = blurRows(blurRows(counts, ROWS, COLUMNS), COLUMNS, ROWS);
  const hottest = Math.max(...heat) || 1;
  const image = new ImageData(COLUMNS, ROWS);
  heat.forEach((value, index) => {
    const level = ((HEAT_RGBA.length - 1) * value) / hottest;
    const [from, to] = [HEAT_RGBA[Math.floor(level)], HEAT_RGBA[Math.ceil(level)]];
    image.data.set(from.map((channel, i) => channel + (level % 1) * (to[i] - channel)), 4 * index);
  });
  const small = Object.assign(document.createElement("canvas"), { width: COLUMNS, height: ROWS });
  small.getContext("2d").putImageData(image, 0, 0);
  const context = blankPitch(canvas);
  context.drawImage(small, -COLUMNS / 2, -ROWS / 2);
  drawMarkings(context);
}

function startHeatMaps(samples) {
  const choice = (id) => (byId(id).value === "" ? null : Number(byId(id).value));
  function redraw() {
    for (const team of ["home", "away"]) {
      const outfield = [...PLAYERS.keys()].filter((column) => PLAYERS[column].team === team && PLAYERS[column].role === "player");
      const columns = choice(`heat-${team}`) === null ? outfield : [choice(`heat-${team}`)];
      const leastState = byId("heat-seen").checked ? SEEN : ESTIMATED;
      drawHeatMap(byId(`heat-map-${team}`), countVisits(samples, team, columns, choice("heat-period"), leastState));
    }
  }
  for (const row of document.querySelectorAll("#players tbody tr")) {
    row.onclick = () => {
      byId(`heat-${PLAYERS[row.dataset.column].team}`).value = row.dataset.column;
      redraw();
      byId("heat").scrollIntoView();
    };
  }
  byId("heat").onchange = redraw;
  addEventListener("resize", redraw);
  redraw();
}
