// The list of combatants, by side, with their health. It is also the key to the tokens.

class Roster {
  constructor(timeline, locate) {
    this.timeline = timeline;
    const { combatants, sides } = timeline.fight;
    this.rows = combatants.map(({ label }, who) => {
      const parts = [html("b", {}, initials(label)), html("span", {}, label), html("small")];
      const row = html("button", { title: `Find ${label} on the board` }, ...parts);
      row.addEventListener("click", () => locate(who));
      return row;
    });
    const drawSide = (name, side) => {
      const rows = this.rows.filter((_, who) => combatants[who].side === side);
      return html("div", { class: `side${side}` }, html("h2", {}, name), ...rows);
    };
    byId("roster").replaceChildren(...sides.map(drawSide));
  }

  draw() {
    const { after, fight, step } = this.timeline;
    this.rows.forEach((row, who) => {
      const [token, { fullHealth }] = [after.tokens[who], fight.combatants[who]];
      const health = `${token.health}/${fullHealth}${token.status === "standing" ? "" : ` ${token.status}`}`;
      const text = token.health ? health : this.timeline.condition(who);
      if (row.lastChild.textContent !== text) row.lastChild.textContent = text;
      row.setAttribute("aria-disabled", !isPresent(token));
      row.className = `${token.status}${who === step.actor ? " acting" : ""}`;
      row.style.setProperty("--health", Math.min(1, token.health / fullHealth));
    });
    if (step.actor !== undefined) reveal(byId("roster"), this.rows[step.actor], 30);
  }
}

