// What a person with this screen and a finger could not read or reach. Gives one sentence for each fault.
() => {
  const FINGER = 44, SLACK = 1;
  const faults = new Set();
  const name = (element) => `${element.localName} "${(element.ariaLabel || element.textContent.trim() || element.name || "").replace(/\s+/g, " ").slice(0, 40)}"`;
  const seen = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && element.getBoundingClientRect().width > 0;
  const all = (selector) => [...document.querySelectorAll(selector)].filter(seen);
  const AXES = [["left", "right", "overflowX"], ["top", "bottom", "overflowY"]];

  // The part of a box that its ancestors let through. Only one that shows that it scrolls may hide the rest.
  function shown(element, { left, right, top, bottom }, from) {
    const box = { left, right, top, bottom };
    for (let outer = from; outer !== document.body; outer = outer.parentElement) {
      const style = getComputedStyle(outer), room = outer.getBoundingClientRect();
      for (const [start, end, overflow] of AXES) {
        if (style[overflow] === "visible" || box.right <= box.left || box.bottom <= box.top) continue;
        const beyond = box[start] < room[start] - SLACK || box[end] > room[end] + SLACK;
        const saysSo = /auto|scroll/.test(style[overflow]) && style.backgroundAttachment.includes("local");
        if (beyond && !saysSo) faults.add(`${name(element)} is cut off`);
        box[start] = Math.max(box[start], room[start]);
        box[end] = Math.min(box[end], room[end]);
      }
    }
    if (box.right <= box.left || box.bottom <= box.top) return null;
    if (box.left < -SLACK || box.right > screen.width + SLACK) faults.add(`${name(element)} is beyond the screen`);
    return box;
  }

  scrollTo(0, 0);
  if (document.documentElement.scrollWidth > screen.width) faults.add("the page scrolls sideways");

  const lines = [], range = document.createRange(), texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode, element = text.parentElement;
    if (!text.data.trim() || element.closest("svg, textarea, select, #toast") || !seen(element)) continue;
    range.selectNodeContents(text);
    let block = element;
    while (/^(inline|contents)$/.test(getComputedStyle(block).display)) block = block.parentElement;
    const room = block.getBoundingClientRect(), lets = getComputedStyle(block).overflowX === "visible";
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      // Spaces at the end of a line may hang over.
      const hang = getComputedStyle(element).whiteSpace === "pre-wrap" ? height / 2 : SLACK;
      if (lets && (left < room.left - SLACK || right > room.right + hang)) faults.add(`${name(element)} spills out of its place`);
      // A font's box is taller than its letters.
      const box = shown(element, { left, right, top: top + height / 5, bottom: bottom - height / 5 }, element);
      if (box) lines.push({ element, box });
    }
  }
  for (const element of all("input, select, textarea, button, img, svg[role=img]")) {
    const box = shown(element, element.getBoundingClientRect(), element.parentElement);
    if (box && element.matches("input, select, textarea")) lines.push({ element, box });
  }
  lines.forEach((one, place) => {
    for (const other of lines.slice(place + 1)) {
      const overlap = AXES.every(([start, end]) => Math.min(one.box[end], other.box[end]) - Math.max(one.box[start], other.box[start]) > SLACK);
      if (overlap) faults.add(`${name(one.element)} overlaps ${name(other.element)}`);
    }
  });

  const inSentence = (link) =>
    getComputedStyle(link).display === "inline" && [...link.parentElement.childNodes].some((node) => node.data?.trim());
  for (const control of all("a[href], button, input, select, textarea, summary, label:has([type=checkbox], [type=radio])")) {
    const target = control.matches(".row-link") ? control.closest("tr") : control.closest("label") ?? control;
    const { width, height } = target.getBoundingClientRect();
    if (Math.min(width, height) < FINGER - 0.5 && !(control.localName === "a" && inSentence(control))) {
      faults.add(`${name(control)} is too small for a finger: ${Math.round(width)} × ${Math.round(height)}`);
    }
  }

  for (const down of [document.documentElement.scrollHeight, 0]) {
    scrollTo(0, down);
    for (const item of document.querySelectorAll(down ? ".top nav a" : ".top nav a, .top button")) {
      const { x, y, width, height } = item.getBoundingClientRect();
      if (!item.contains(document.elementFromPoint(x + width / 2, y + height / 2))) faults.add(`${name(item)} cannot be reached in the menu`);
    }
  }
  return [...faults];
}
