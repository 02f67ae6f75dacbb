// Starts the page, and connects its buttons, its keys and the pointer.

const STEP_MILLISECONDS = 900;
const ZOOM_FACTOR = 1.5;

const timeline = new Timeline(JSON.parse(byId("fight").textContent));
const board = new Board(timeline);
const story = new Story(timeline, goTo);
const roster = new Roster(timeline, locate);
const { camera } = board;
let timer = null;

function show(index) {
  timeline.seek(clamp(0, index, timeline.last));
  if (byId("follow").checked) camera.follow(timeline.subject());
  for (const part of [board, roster, story]) part.draw();
  const { round, turn, actor } = timeline.step;
  const position = actor !== undefined ? `Round ${round}, turn ${turn}` : timeline.index === 0 ? "Start" : "End";
  byId("position").textContent = position;
  byId("slider").value = timeline.index;
  byId("slider").setAttribute("aria-valuetext", position);
  for (const id of ["previous", "previous-turn"]) byId(id).ariaDisabled = timeline.index === 0;
  for (const id of ["next", "next-turn"]) byId(id).ariaDisabled = timeline.index === timeline.last;
}

function goTo(index) {
  setPlaying(false);
  show(index);
}

function setPlaying(isPlaying) {
  clearTimeout(timer);
  timer = isPlaying ? setTimeout(playNextStep, STEP_MILLISECONDS / byId("speed").value) : null;
  byId("play").ariaLabel = isPlaying ? "Pause" : "Play";
}

function playNextStep() {
  show(timeline.index === timeline.last ? 0 : timeline.index + 1);
  setPlaying(timeline.index < timeline.last);
}

function locate(who) {
  if (!isPresent(timeline.after.tokens[who])) return;
  camera.centreOn(timeline.boxOf(who, timeline.after.tokens[who]), Math.max(camera.scale, CLOSE_SCALE));
  board.draw();
  byId("tokens").querySelector(`[data-who="${who}"]`).classList.add("found");
}

function zoom(factor, pixels) {
  camera.zoom(factor, pixels);
  if (!pixels && byId("follow").checked) camera.follow(timeline.subject());
  board.draw();
}

function fit() {
  camera.fit();
  camera.chosenScale = camera.scale;
  board.draw();
}

// Each command's button, if it has one, its keys, and what it does.
const COMMANDS = [
  ["previous", ["ArrowLeft"], () => goTo(timeline.index - 1)],
  ["next", ["ArrowRight"], () => goTo(timeline.index + 1)],
  ["previous-turn", ["ArrowUp"], () => goTo(timeline.previousTurn())],
  ["next-turn", ["ArrowDown"], () => goTo(timeline.nextTurn())],
  [null, ["Home"], () => goTo(0)],
  [null, ["End"], () => goTo(timeline.last)],
  ["play", [" "], () => (timer === null ? playNextStep() : setPlaying(false))],
  ["zoom-in", ["+", "="], () => zoom(ZOOM_FACTOR)],
  ["zoom-out", ["-"], () => zoom(1 / ZOOM_FACTOR)],
  ["fit", ["0"], fit],
];
for (const [id, , run] of COMMANDS) if (id) byId(id).addEventListener("click", run);

document.addEventListener("keydown", (event) => {
  const command = COMMANDS.find(([, keys]) => keys.includes(event.key));
  const isForControl = event.target.matches(event.key === " " ? "button, select, #follow" : "select");
  if (!command || isForControl || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  command[2]();
});

// A button that was clicked does not take the focus, so that the space bar still plays.
document.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

byId("slider").max = timeline.last;
byId("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));
byId("follow").addEventListener("change", () => show(timeline.index));

const stage = byId("stage");
let dragged = null; // The pointer's last event, while it is down.
stage.addEventListener("pointerdown", (event) => {
  if (!event.isPrimary || event.button !== 0) return;
  dragged = event;
  stage.setPointerCapture(event.pointerId);
});
stage.addEventListener("lostpointercapture", () => (dragged = null));
stage.addEventListener("pointermove", (event) => {
  if (event.pointerId !== dragged?.pointerId) return;
  camera.pan(event.clientX - dragged.clientX, event.clientY - dragged.clientY);
  dragged = event;
  board.draw();
});
stage.addEventListener("wheel", (event) => {
  event.preventDefault();
  const { left, top } = stage.getBoundingClientRect();
  zoom(ZOOM_FACTOR ** clamp(-1, -event.deltaY / 150, 1), [event.clientX - left, event.clientY - top]);
});

new ResizeObserver(() => {
  board.resize();
  board.draw();
}).observe(stage);
show(0);
