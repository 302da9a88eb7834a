// The playable top view.
const PLAYER_RADIUS_M = 1.4;
const BALL_RADIUS_M = 0.7;
const BALL_PAINT = { fill: "#fff", ink: "#000", ring: "#fff" };
const NEAR_A_SAMPLE_MS = 250; // at the edge of a break, the nearest sample is still shown
const KEY_STEP_S = 1;

// The last sample at or before a time, or else the first.
function rowAt({ clockMs: [clockMs], count }, timeMs) {
  let [low, high] = [0, count - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    [low, high] = clockMs[middle] <= timeMs ? [middle, high] : [low, middle - 1];
  }
  return low;
}

// The samples on either side of a time, and how far it lies between them; null in a break.
function locate(samples, clockS) {
  const [clockMs] = samples.clockMs;
  const row = rowAt(samples, 1000 * clockS);
  const sinceMs = 1000 * clockS - clockMs[row];
  if (samples.runsOn[0][row] && sinceMs >= 0) return { row, next: row + 1, share: sinceMs / (clockMs[row + 1] - clockMs[row]) };
  const near = [row, row + 1].find((each) => Math.abs(1000 * clockS - clockMs[each]) <= NEAR_A_SAMPLE_MS);
  return near === undefined ? null : { row: near, next: near, share: 0 };
}

const blend = (series, { row, next, share }) => series[row] + share * (series[next] - series[row]);

function circle(context, { x, y }, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

function drawView(context, { viewXDm, viewYDm }, row) {
  context.beginPath();
  viewXDm.forEach((xDm, corner) => context.lineTo(xDm[row] / DECIMETRES_PER_M, -viewYDm[corner][row] / DECIMETRES_PER_M));
  context.fillStyle = styleOf("--in-view");
  context.fill();
}

function drawLabel(context, text, { x, y }, sizeM, colour) {
  context.save();
  context.translate(x, y);
  context.scale(sizeM / 16, sizeM / 16); // browsers refuse tiny fonts, so a usual one is scaled down
  Object.assign(context, { font: "600 16px system-ui, sans-serif", textAlign: "center", fillStyle: colour });
  context.fillText(text, 0, 5.7);
  context.restore();
}

function drawMarker(context, marker) {
  circle(context, marker, marker.badge === undefined ? BALL_RADIUS_M : PLAYER_RADIUS_M);
  context.setLineDash(marker.seen ? [] : [0.7, 0.4]);
  Object.assign(context, { fillStyle: marker.fill, strokeStyle: marker.seen ? marker.ink : marker.ring });
  context.lineWidth = marker.seen ? 0.14 : 0.3;
  if (marker.seen) context.fill();
  context.stroke();
  context.setLineDash([]);
  if (marker.badge) drawLabel(context, marker.badge, marker, 1.55, marker.seen ? marker.ink : "#fff");
}

// Everyone on the pitch, in the order of drawing: estimated players, seen players, the ball.
function markersAt(samples, place) {
  const markers = [...PLAYERS, BALL_PAINT].flatMap((player, column) => {
    const state = samples.state[column];
    if (state[place.row] === ABSENT) return [];
    const own = state[place.next] === ABSENT ? { ...place, share: 0 } : place;
    const [x, y, error] = [samples.xDm, samples.yDm, samples.errorDm].map((group) => blend(group[column], own) / DECIMETRES_PER_M);
    return { ...player, x, y: -y, error, seen: state[place.row] === SEEN, layer: column === BALL ? SEEN + 1 : state[place.row] };
  });
  return markers.sort((a, b) => a.layer - b.layer);
}

function drawTopView(samples, place, chosen) {
  const context = blankPitch(byId("top-view"));
  if (place) drawView(context, samples, place.row);
  drawMarkings(context);
  if (!place) return drawLabel(context, "No positions at this time", { x: 0, y: -14 }, 3, "#fff");
  const markers = markersAt(samples, place);
  context.globalAlpha = 0.14;
  for (const marker of markers) {
    circle(context, marker, marker.error);
    context.fillStyle = marker.ring;
    context.fill();
  }
  context.globalAlpha = 1;
  markers.forEach((marker) => drawMarker(context, marker));
  for (const marker of markers.filter(({ id }) => id === chosen)) {
    circle(context, marker, 1.7 * PLAYER_RADIUS_M);
    Object.assign(context, { strokeStyle: styleOf("--flag"), lineWidth: 0.4 }).stroke();
    drawLabel(context, marker.name, { x: marker.x, y: marker.y + 4 }, 1.8, "#fff");
  }
}

function caption(samples, place) {
  if (!place) return "";
  const tenths = Math.round(blend(samples.timeMs[0], place) / 100);
  const clock = `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
  return `${clock} · frame ${Math.round(blend(samples.frame[0], place))}`;
}

function startTopView(samples) {
  const [clockMs] = samples.clockMs;
  const [firstS, lastS] = [clockMs[0] / 1000, clockMs.at(-1) / 1000];
  let [nowS, chosen, animation] = [firstS, "", null];

  function show(clockS) {
    const place = locate(samples, (nowS = clockS));
    drawTopView(samples, place, chosen);
    byId("seek").value = clockS;
    byId("now").value = caption(samples, place);
  }
  function pause() {
    cancelAnimationFrame(animation);
    [animation, byId("play").textContent] = [null, "Play"];
  }
  function play(previousMs) {
    byId("play").textContent = "Pause";
    animation = requestAnimationFrame((wallMs) => {
      let clockS = Math.min(lastS, nowS + (byId("speed").value * (wallMs - (previousMs ?? wallMs))) / 1000);
      if (!locate(samples, clockS)) clockS = clockMs.find((each) => each > 1000 * clockS) / 1000; // skip a break
      show(clockS);
      clockS < lastS ? play(wallMs) : pause();
    });
  }

  byId("play").onclick = () => {
    if (animation) return pause();
    if (nowS >= lastS) nowS = firstS;
    play();
  };
  byId("seek").oninput = (event) => show(Number(event.target.value));
  byId("seek").onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    show(Math.max(firstS, Math.min(lastS, nowS + direction * KEY_STEP_S)));
  };
  for (const button of document.querySelectorAll("#moments button")) {
    button.onclick = () => {
      pause();
      chosen = button.dataset.player;
      show(Number(button.dataset.clock));
      byId("top-view").scrollIntoView({ block: "nearest" });
    };
  }
  addEventListener("resize", () => show(nowS));
  show(firstS);
}
