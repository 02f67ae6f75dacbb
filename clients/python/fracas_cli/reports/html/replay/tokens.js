// The combatants' tokens, in pixels. Those who share a square share its space.

const MIN_RADIUS = 3.5;
const MIN_LETTERED_RADIUS = 6.5;

/** "Ju" for Juno, "VS" for Vault Sentry, and "S12" for Scrapper 12. */
function initials(label) {
  const number = label.match(/\d{1,3}(?=\D*$)/)?.[0] ?? "";
  const words = (label.match(/[\p{L}\p{Extended_Pictographic}]+/gu) ?? []).map((word) => [...word]);
  if (number) return (number.length < 3 ? (words[0]?.[0] ?? "") : "") + number;
  return words.length > 1 ? words[0][0] + words[1][0] : (words[0] ?? [...label]).slice(0, 2).join("");
}

/** For each combatant, the centre and the radius of its token. */
function placeTokens(timeline, tokens, camera) {
  const groups = new Map();
  tokens.forEach((token, who) => {
    const key = [...timeline.boxOf(who, token), isPresent(token)].join(); // The absent take no one's space.
    groups.set(key, [...(groups.get(key) ?? []), who]);
  });
  const places = [];
  for (const group of groups.values()) {
    const box = camera.boxToPixels(timeline.boxOf(group[0], tokens[group[0]]));
    const [[x, y], width] = [centreOf(box), box[2] - box[0]];
    const [fighting, fallen] = [true, false].map((wanted) => group.filter((who) => isFighting(tokens[who]) === wanted));
    for (const sharing of [fighting, fallen]) {
      const columns = Math.ceil(Math.sqrt(sharing.length));
      const rows = Math.ceil(sharing.length / columns);
      const cell = columns > 1 ? (1.2 * width) / columns : width;
      const isUnderfoot = sharing === fallen && fighting.length > 0;
      const [shift, share] = isUnderfoot ? [0.3 * width, 0.24] : [0, sharing === fallen ? 0.38 : 0.45];
      sharing.forEach((who, n) => {
        const [column, row] = [(n % columns) - (columns - 1) / 2, Math.floor(n / columns) - (rows - 1) / 2];
        const stagger = sharing.length === 2 ? column * 0.6 : row;
        const radius = Math.max(MIN_RADIUS, share * cell * (sharing.length === 2 ? 1.2 : 1));
        places[who] = { x: x + shift + column * cell, y: y - shift + stagger * cell, radius };
      });
    }
  }
  return places;
}

function drawToken(timeline, who, { x, y, radius }) {
  const [combatant, token] = [timeline.fight.combatants[who], timeline.after.tokens[who]];
  const corner = combatant.isObject ? radius / 5 : combatant.size > 1 ? radius / 1.6 : radius;
  const shape = (name, r) =>
    svg("rect", { class: name, x: -r, y: -r, width: 2 * r, height: 2 * r, rx: corner + r - radius });
  const title = `${combatant.label}, at [${token.x}, ${token.y}]: ${timeline.condition(who)}`;
  const attributes = { class: `token side${combatant.side} ${token.status}`, transform: `translate(${x} ${y})` };
  const element = svg("g", { ...attributes, "data-who": who }, svg("title", {}, title), shape("body", radius));
  if (who === timeline.step.actor) element.prepend(shape("halo", radius + 3));
  if (token.status === "down" || token.status === "dead") {
    const r = 0.5 * radius;
    const secondStroke = token.status === "dead" || combatant.isObject ? `M${-r} ${-r}L${r} ${r}` : "";
    element.append(svg("path", { class: "cross", d: `M${-r} ${r}L${r} ${-r}${secondStroke}` }));
  } else if (radius >= MIN_LETTERED_RADIUS && combatant.door === null) {
    const text = initials(combatant.label);
    element.append(svg("text", { "font-size": Math.min(22, radius * (text.length > 2 ? 0.78 : 0.98)) }, text));
  }
  if (isFighting(token) && radius >= MIN_LETTERED_RADIUS / 1.3) {
    const height = clamp(2.5, radius / 4, 6);
    const bar = { x: -0.85 * radius, y: radius - 0.7 * height, width: 1.7 * radius, height, rx: 1 };
    const share = Math.min(1, token.health / combatant.fullHealth);
    const left = { ...bar, class: share > 0.5 ? "health" : "health low", width: bar.width * share };
    element.append(svg("rect", { ...bar, class: "lost" }), svg("rect", left));
  }
  return element;
}

/** The fallen are at the bottom, and the actor is on top. The absent have no token. */
function drawTokens(timeline, places) {
  const height = (who) => isFighting(timeline.after.tokens[who]) + (who === timeline.step.actor);
  const present = [...places.keys()].filter((who) => isPresent(timeline.after.tokens[who]));
  const order = present.sort((one, other) => height(one) - height(other));
  return order.map((who) => drawToken(timeline, who, places[who]));
}

