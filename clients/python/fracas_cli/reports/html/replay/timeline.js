// The state of the fight after any step. A box is [left, top, right, bottom] in the drawing: metres, with y downward.

const centreOf = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];
const grown = ([left, top, right, bottom], by) => [left - by, top - by, right + by, bottom + by];
const union = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
const isFighting = (token) => token.status === "standing" || token.status === "hidden";
const isPresent = (token) => token.status !== "absent";

class Timeline {
  constructor(fight) {
    this.fight = fight;
    this.steps = fight.steps.map((step) => ({ lines: [], tokens: {}, doors: {}, marks: [], ...step }));
    this.last = this.steps.length - 1;
    const startsTurn = (step, index) => index === 0 || index === this.last || step.turn !== this.steps[index - 1].turn;
    this.turnStarts = this.steps.flatMap((step, index) => (startsTurn(step, index) ? [index] : []));
    this.index = Infinity;
    this.seek(0);
  }

  /** `before` and `after` become the state on each side of that step. */
  seek(index) {
    const copy = (state) => ({ tokens: [...state.tokens], doors: [...state.doors] });
    if (index <= this.index) {
      this.after = { tokens: [], doors: this.fight.doors.map((door) => door.state) };
      this.index = -1;
    }
    while (this.index < index) {
      this.step = this.steps[++this.index];
      if (this.index === index) this.before = copy(this.after);
      for (const [who, [x, y, health, status]] of Object.entries(this.step.tokens)) {
        this.after.tokens[who] = { x, y, health, status };
      }
      Object.assign(this.after.doors, this.step.doors);
    }
    if (index === 0) this.before = copy(this.after);
    // Marks are drawn to where a combatant was before the step. One who arrived in it was nowhere.
    const placed = (token, who) => (isPresent(token) ? token : { ...this.after.tokens[who], health: token.health });
    this.before.tokens = this.before.tokens.map(placed);
  }

  nextTurn() {
    return this.turnStarts.find((start) => start > this.index) ?? this.last;
  }

  previousTurn() {
    return this.turnStarts.findLast((start) => start < this.index) ?? 0;
  }

  /** The squares of a combatant that stands at x, y. A door is at the middle of its line. */
  boxOf(who, { x, y }) {
    const { size, door } = this.fight.combatants[who];
    if (door !== null) {
      const middle = centreOf(this.fight.doors[door].line);
      return grown([...middle, ...middle], 0.3);
    }
    const top = this.fight.isMap ? y : -y - size;
    return [x, top, x + size, top + size];
  }

  /** All of a map. On an open field, everywhere that anyone goes, and the tasks. */
  extent() {
    if (this.fight.isMap) return this.fight.floor;
    const listed = this.steps.flatMap((step) => Object.entries(step.tokens));
    const present = listed.filter(([, [, , , status]]) => isPresent({ status }));
    const visited = present.length > 0 ? present : listed;
    return grown([...visited.map(([who, [x, y]]) => this.boxOf(who, { x, y })), ...this.fight.tasks].reduce(union), 2);
  }

  /** What the current step is about, or null if that is the whole fight. */
  subject() {
    const { actor, marks } = this.step;
    if (actor === undefined) return null;
    const boxes = marks.flatMap(({ who, path, target }) =>
      path ? path.map(([x, y]) => this.boxOf(who, { x, y })) : [this.boxOf(target, this.before.tokens[target])],
    );
    return boxes.reduce(union, this.boxOf(actor, this.after.tokens[actor]));
  }

  /** Such as "3 of 8 health, hidden". */
  condition(who) {
    const [{ fullHealth, isObject }, token] = [this.fight.combatants[who], this.after.tokens[who]];
    if (token.status === "down" || token.status === "dead") return isObject ? "destroyed" : token.status;
    return `${token.health} of ${fullHealth} health${token.status === "standing" ? "" : `, ${token.status}`}`;
  }
}

