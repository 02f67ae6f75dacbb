// The story beside the board. Of a long fight, only the steps around the current one are in the document.

const MAX_STORY_LINES = 3000;

class Story {
  constructor(timeline, goTo) {
    Object.assign(this, { timeline, goTo, panel: byId("story"), elements: new Map() });
    this.panel.addEventListener("click", (event) => {
      const step = event.target.closest("[data-step]");
      if (step) goTo(Number(step.dataset.step));
    });
  }

  draw() {
    const { index } = this.timeline;
    if (!this.elements.has(index)) this.fillAround(index);
    this.panel.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.elements.get(index).setAttribute("aria-current", "step");
    reveal(this.panel, this.elements.get(index), this.panel.clientHeight / 3);
  }

  fillAround(index) {
    const { steps, last } = this.timeline;
    let [first, end, lines] = [index, index, steps[index].lines.length];
    while (lines < MAX_STORY_LINES && (first > 0 || end < last)) {
      if (first > 0) lines += steps[--first].lines.length;
      if (end < last) lines += steps[++end].lines.length;
    }
    this.elements = new Map(steps.slice(first, end + 1).map((step, n) => [first + n, this.drawStep(step, first + n)]));
    const more = (text, step) => html("button", { "data-step": step }, text);
    this.panel.replaceChildren(...this.elements.values());
    if (first > 0) this.panel.prepend(more("Earlier steps", first - 1));
    if (end < last) this.panel.append(more("Later steps", end + 1));
    else if (this.timeline.fight.isCut) this.panel.append(html("p", { class: "cut" }, "The rest is not on this page."));
  }

  /** Two spaces at the start of a line are one level of indentation. */
  drawStep({ lines, actor }, index) {
    const side = actor === undefined ? "" : ` side${this.timeline.fight.combatants[actor].side}`;
    const drawLine = (line) => html("p", { class: `level${Math.min(3, line.search(/\S|$/) >> 1)}` }, line.trim());
    return html("div", { class: `step${side}`, "data-step": index }, ...lines.map(drawLine));
  }
}

