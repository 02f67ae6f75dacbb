// What a step draws on the board, in pixels: a move's path, an attack's line and a blast's area.

const pathThrough = (points) => `M${points.map((point) => point.join(" ")).join("L")}`;

/** A line through the points, with a head that stops `gap` pixels short of the last. */
function drawArrow(classes, points, gap) {
  const [[fromX, fromY], [toX, toY]] = points.slice(-2);
  const length = Math.hypot(toX - fromX, toY - fromY);
  if (length === 0) return svg("g");
  const [alongX, alongY] = [(toX - fromX) / length, (toY - fromY) / length];
  const back = (by, aside = 0) => [toX - alongX * by - alongY * aside, toY - alongY * by + alongX * aside];
  const tip = Math.min(gap, length);
  const shaft = pathThrough([...points.slice(0, -1), back(Math.min(length, tip + 7))]);
  const head = `${pathThrough([back(tip), back(tip + 10, 5), back(tip + 10, -5)])}z`;
  const parts = [svg("path", { class: "shaft", d: shaft }), svg("path", { class: "head", d: head })];
  return svg("g", { class: classes }, ...parts);
}

function drawPath(timeline, camera, { kind, who, path }, places) {
  const points = path.map(([x, y]) => centreOf(camera.boxToPixels(timeline.boxOf(who, { x, y }))));
  const arrow = drawArrow(`mark ${kind} side${timeline.fight.combatants[who].side}`, points, places[who].radius);
  arrow.append(svg("circle", { class: "origin", cx: points[0][0], cy: points[0][1], r: 3.5 }));
  return arrow;
}

/** A combatant that the step moved is drawn to or from where it was. */
function drawLine(timeline, camera, { kind, who, target }, places) {
  const [from, to] = [who, target].map((one) => {
    const [before, after] = [timeline.before.tokens[one], timeline.after.tokens[one]];
    const hasMoved = before.x !== after.x || before.y !== after.y;
    return hasMoved ? centreOf(camera.boxToPixels(timeline.boxOf(one, before))) : [places[one].x, places[one].y];
  });
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
  const start = from.map((end, axis) => end + (to[axis] - end) * Math.min(0.4, places[who].radius / length));
  return drawArrow(`mark ${kind}`, [start, to], Math.min(places[target].radius, 0.25 * length));
}

/** Diagonals count as 1 m, so an area is a square. What its centre cannot see is left out. */
function drawArea(timeline, camera, { target, radius }, number) {
  const centre = timeline.boxOf(target, timeline.before.tokens[target]);
  const limit = timeline.fight.isMap ? timeline.fight.floor : grown(camera.visible(), 1);
  const box = grown(centre, radius).map((edge, side) => clamp(limit[side % 2], edge, limit[2 + (side % 2)]));
  const [left, top, right, bottom] = camera.boxToPixels(box);
  const shape = { x: left, y: top, width: right - left, height: bottom - top };
  const isShut = (door) =>
    ["closed", "locked"].includes(timeline.before.doors[door]) && door !== timeline.fight.combatants[target].door;
  const shutDoors = timeline.fight.doors.filter((_, door) => isShut(door));
  const barriers = [...timeline.fight.walls, ...shutDoors.map((door) => door.line)];
  const isNear = (line) => [0, 1].every((axis) => {
    const ends = [line[axis], line[axis + 2]];
    return Math.max(...ends) >= box[axis] && Math.min(...ends) <= box[axis + 2];
  });
  const reach = 2 * (box[2] - box[0] + box[3] - box[1]);
  const shadows = barriers.filter(isNear).map((line) => shadowOf(line, centreOf(centre), reach));
  const outlines = shadows.map((corners) => `${pathThrough(corners.map((corner) => camera.toPixels(...corner)))}z`);
  const mask = svg("mask", { id: `sight${number}` }, svg("rect", { ...shape, fill: "white" }));
  mask.append(svg("path", { d: outlines.join(""), fill: "black", stroke: "black" }));
  return svg("g", {}, mask, svg("rect", { class: "mark blast", ...shape, mask: `url(#sight${number})` }));
}

/** The corners of what a segment hides from the eye. They always wind one way, so overlapping shadows do not cancel. */
function shadowOf([x1, y1, x2, y2], [eyeX, eyeY], reach) {
  const isClockwise = (x1 - eyeX) * (y2 - eyeY) > (y1 - eyeY) * (x2 - eyeX);
  const ends = isClockwise ? [[x1, y1], [x2, y2]] : [[x2, y2], [x1, y1]];
  const [first, second] = ends.map(([x, y]) => Math.atan2(y - eyeY, x - eyeX));
  const between = first + ((second - first + 2 * Math.PI) % (2 * Math.PI)) / 2;
  const far = reach + Math.max(...ends.map(([x, y]) => Math.hypot(x - eyeX, y - eyeY)));
  const farAt = (angle) => [eyeX + far * Math.cos(angle), eyeY + far * Math.sin(angle)];
  return [...ends, ...[second, between, first].map(farAt)];
}

