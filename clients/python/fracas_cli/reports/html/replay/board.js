// Draws the current step: moves the scene under the camera, and redraws the grid, the axes, the tokens and the marks.

const AXIS_HEIGHT = 18;
const DIGIT_WIDTH = 6.5;
const MIN_GRID_PIXELS = 9;

function multiples(low, high, step) {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.max(0, Math.floor(high / step) - first + 1) }, (_, n) => (first + n) * step);
}

class Board {
  constructor(timeline) {
    this.timeline = timeline;
    this.camera = new Camera(timeline.extent());
    this.doors = [...byId("upper").querySelectorAll(".door")];
    this.ground = [...byId("lower").querySelectorAll(".ground")];
    byId("board").classList.toggle("map", timeline.fight.isMap);
    this.resize();
  }

  resize() {
    const [{ width, height }, extent] = [byId("stage").getBoundingClientRect(), this.camera.extent];
    const span = Math.max(extent[2] - extent[0], extent[3] - extent[1]);
    const digits = String(Math.round(Math.max(span, Math.abs(extent[1]), Math.abs(extent[3])))).length;
    const left = 10 + DIGIT_WIDTH * (digits + !this.timeline.fight.isMap);
    const size = { width: Math.max(0, width - left), height: Math.max(0, height - AXIS_HEIGHT) };
    fill(byId("frame").firstChild, { x: left, y: AXIS_HEIGHT, ...size }, []);
    this.camera.resize([left, AXIS_HEIGHT, width, height]);
  }

  draw() {
    const { timeline, camera } = this;
    for (const layer of [byId("lower"), byId("upper")]) {
      layer.setAttribute("transform", `translate(${camera.toPixels(0, 0).join(" ")}) scale(${camera.scale})`);
      layer.style.setProperty("--px", 1 / camera.scale);
    }
    this.doors.forEach((door, number) => door.setAttribute("class", `door ${timeline.after.doors[number]}`));
    timeline.fight.groundObjects.forEach((who, number) => {
      this.ground[number].classList.toggle("gone", who !== null && !isFighting(timeline.after.tokens[who]));
    });
    this.drawGrid();
    const [places, { marks }] = [placeTokens(timeline, timeline.after.tokens, camera), timeline.step];
    const of = (...kinds) => marks.filter((mark) => kinds.includes(mark.kind));
    byId("areas").replaceChildren(...of("area").map((mark, number) => drawArea(timeline, camera, mark, number)));
    byId("paths").replaceChildren(...of("move", "shove").map((mark) => drawPath(timeline, camera, mark, places)));
    byId("tokens").replaceChildren(...drawTokens(timeline, places));
    byId("lines").replaceChildren(...of("attack", "effect").map((mark) => drawLine(timeline, camera, mark, places)));
    byId("names").replaceChildren(...drawNames(timeline, places, camera.frame), ...drawHealthChanges(timeline, places));
  }

  /** Each number on an axis is level with the middle of its squares. Both stop at the edge of a map. */
  drawGrid() {
    const [{ camera }, { isMap, floor }] = [this, this.timeline.fight];
    const shown = camera.visible().map((edge, side) => (isMap ? clamp(0, edge, floor[2 + (side % 2)]) : edge));
    const [[left, top, right, bottom], pixels] = [shown, camera.boxToPixels(shown)];
    const step = camera.roundStep(MIN_GRID_PIXELS);
    const columns = multiples(left, right, step).map((x) => `M${camera.toPixels(x, 0)[0]} ${pixels[1]}V${pixels[3]}`);
    const rows = multiples(top, bottom, step).map((y) => `M${pixels[0]} ${camera.toPixels(0, y)[1]}H${pixels[2]}`);
    byId("grid").setAttribute("d", [...columns, ...rows].join(""));

    const digits = Math.max(...[left, right].map((x) => String(Math.round(x)).length));
    const xs = multiples(left - 0.5, right - 0.5, camera.roundStep(10 + DIGIT_WIDTH * digits));
    const [low, high, sign] = isMap ? [top, bottom, 1] : [-bottom, -top, -1];
    const ys = multiples(low - 0.5, high - 0.5, camera.roundStep(18));
    const levelOf = (y) => camera.toPixels(0, sign * (y + 0.5))[1];
    byId("axes").replaceChildren(
      ...xs.map((x) => svg("text", { class: "x", x: camera.toPixels(x + 0.5, 0)[0], y: pixels[1] - 5 }, x)),
      ...ys.map((y) => svg("text", { class: "y", x: pixels[0] - 5, y: levelOf(y) }, y)),
    );
  }
}

