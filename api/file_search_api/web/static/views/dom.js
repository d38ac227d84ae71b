// Builds elements. A string child is always a text node: nothing in the modal is ever parsed as HTML.

/** `h("a", {href, onclick}, ...children)`. An attribute or child that is false, null or undefined is left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

function present(children) {
  return children
    .flat(Infinity)
    .filter((child) => child instanceof Node || (child && typeof child === "string"));
}

/** Replace an element's children. Focus returns to the new element that has the same `data-focus`. */
export function fill(element, ...children) {
  const active = element.getRootNode().activeElement;
  const key = active && element.contains(active) ? active.dataset.focus : undefined;
  element.replaceChildren(...present(children));
  if (key) element.querySelector(`[data-focus="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  return element;
}

/** `text`, with each `[start, end, className]` range wrapped in a `tag`. */
export function marked(text, ranges, tag = "mark") {
  const parts = [];
  let position = 0;
  for (const [start, end, className] of ranges) {
    parts.push(text.slice(position, start), h(tag, { class: className }, text.slice(start, end)));
    position = end;
  }
  return [...parts, text.slice(position)];
}

/** `text`, free to wrap after each separator: a table's header may have no space. */
export function breakable(text) {
  return text.split(/(?<=[,;|])/).map((part) => [part, h("wbr")]);
}

/** A form that calls `submit` and never navigates. */
export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(`form${selector}`, { onsubmit }, children);
}
