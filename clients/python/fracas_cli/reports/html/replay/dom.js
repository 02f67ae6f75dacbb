// Helpers for building elements. Text always goes in as text nodes, never as markup.

const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const html = (name, attributes = {}, ...children) => fill(document.createElement(name), attributes, children);

const svg = (name, attributes = {}, ...children) =>
  fill(document.createElementNS(byId("board").namespaceURI, name), attributes, children);

const clamp = (low, value, high) => Math.max(low, Math.min(high, value));

/** Scroll a panel, and nothing around it, until the element is in view. */
function reveal(panel, element, margin) {
  const [outer, inner] = [panel.getBoundingClientRect(), element.getBoundingClientRect()];
  const room = Math.min(margin, Math.max(0, (outer.height - inner.height) / 2));
  const [above, below] = [inner.top - outer.top - room, inner.bottom - outer.bottom + room];
  if (above < 0) panel.scrollTop += above;
  else if (below > 0) panel.scrollTop += Math.min(above, below);
}

