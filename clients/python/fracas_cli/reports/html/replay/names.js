// The text on the board: the names of the actor and its target, and changes of health.

const MAX_NAME_LETTERS = 24;
const NAME_LETTER_WIDTH = 7.2;
const NAME_HEIGHT = 14;

const overlaps = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/** Each name goes on the side of its token where it covers the least. */
function drawNames(timeline, places, frame) {
  const { actor, marks } = timeline.step;
  if (actor === undefined) return [];
  const boxOf = ({ x, y, radius }) => grown([x, y, x, y], radius);
  const taken = places.filter((_, who) => isFighting(timeline.after.tokens[who])).map(boxOf);
  for (const who of Object.keys(timeline.step.tokens)) { // Leave room for a change of health.
    const { x, y, radius } = places[who];
    taken.push([x + radius, y - radius, x + radius + 20, y]);
  }
  const named = [...new Set([actor, ...marks.flatMap((mark) => mark.target ?? [])])].slice(0, 2);
  return named.flatMap((who) => {
    if (!overlaps(boxOf(places[who]), frame)) return [];
    const [{ x, y, radius }, letters] = [places[who], [...timeline.fight.combatants[who].label]];
    const shown = letters.length > MAX_NAME_LETTERS ? [...letters.slice(0, MAX_NAME_LETTERS - 1), "…"] : letters;
    const [halfWidth, halfHeight] = [(NAME_LETTER_WIDTH * shown.length) / 2, NAME_HEIGHT / 2];
    const choices = [[0, -1], [0, 1], [-1, 0], [1, 0]].map(([right, down]) => {
      const middleX = clamp(frame[0] + halfWidth, x + right * (radius + 6 + halfWidth), frame[2] - halfWidth);
      const middleY = clamp(frame[1] + halfHeight, y + down * (radius + 6 + halfHeight), frame[3] - halfHeight);
      return [middleX - halfWidth, middleY - halfHeight, middleX + halfWidth, middleY + halfHeight];
    });
    const covered = (box) => taken.filter((other) => overlaps(box, other)).length;
    const best = choices.reduce((one, other) => (covered(other) < covered(one) ? other : one));
    taken.push(best, best); // Covering a name is worse than covering a token.
    const [textX, textY] = centreOf(best);
    return [svg("text", { class: "name", x: textX, y: textY }, shown.join(""))];
  });
}

function drawHealthChanges({ step, before, after }, places) {
  return Object.keys(step.tokens).flatMap((who) => {
    const [change, { x, y, radius }] = [after.tokens[who].health - before.tokens[who].health, places[who]];
    const at = { class: change < 0 ? "change loss" : "change gain", x: x + 0.7 * radius, y: y - 0.4 * radius };
    return change ? [svg("text", at, change < 0 ? `−${-change}` : `+${change}`)] : [];
  });
}

