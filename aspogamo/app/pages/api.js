// Talking to the server. A refusal becomes an error whose message is for the user.
const POLL_MS = 1000;
const GONE = "aspogamo has stopped. Start it again to go on: nothing is lost.";

export async function request(path, options) {
  const response = await fetch(`api/${path}`, { cache: "no-store", ...options }).catch(() => Promise.reject(new Error(GONE)));
  if (response.ok) return response;
  const fallback = { 403: GONE, 404: "That is no longer there.", 413: "That file is too large." }[response.status] ?? "Something went wrong in aspogamo. Its window has the details.";
  const { error = fallback, can_insist } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error), { canInsist: can_insist });
}

export const get = async (path) => (await request(path)).json();

export async function post(path, body = {}) {
  const sent = body instanceof Blob ? { body } : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  return (await request(path, { method: "POST", ...sent })).json();
}

// Runs `refresh` now and every second, never two at once. `now()` runs it again as soon as may be.
export function poll(refresh) {
  let [turn, timer, isStopped] = [Promise.resolve(), 0, false];
  function now() {
    const run = turn.then(() => isStopped || refresh());
    turn = run.catch(() => {}).then(() => {
      clearTimeout(timer);
      if (!isStopped) timer = setTimeout(unasked, POLL_MS);
    });
    return run;
  }
  const unasked = async () => await now(); // nobody waits for it, so its failure reaches the user
  unasked();
  return { now, stop: () => (isStopped = true) };
}
