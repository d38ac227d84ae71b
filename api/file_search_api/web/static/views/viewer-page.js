// The viewer's picture of a page, as `view_page` draws it, with the line marked.
// It is painted on a canvas, so that no page's policy has to allow `blob:` or `data:` images.

import { button, callout, iconButton, spinner } from "./controls.js";
import { fill, h } from "./dom.js";
import { errorCallout } from "./messages.js";

const PHONE_PIXELS = 600;
const READABLE_PIXELS = 11;
const ZOOMED_PIXELS = 736;
const MARGIN_PIXELS = 12;

function decode({ image, media_type: type }) {
  return createImageBitmap(new Blob([Uint8Array.from(atob(image), (byte) => byte.charCodeAt(0))], { type }));
}

/** `onTurn(page, isMarked)` asks for another page; `isMarked` says that it is the page of the marked line. */
export function pagePane(ui, { onTurn }) {
  const { t, run } = ui;
  const canvas = h("canvas", { role: "img", hidden: true, onclick: () => zoom() });
  const notes = h("div.stack");
  const desk = h("div.desk", { tabindex: 0, role: "region", "aria-label": t.viewer.picture }, canvas);
  const number = h("input.input", {
    type: "number",
    min: 1,
    "aria-label": t.viewer.pageNumber,
    onchange: () => turn(Math.round(number.valueAsNumber)),
  });
  const total = h("span.hint");
  const previous = iconButton("previous", t.viewer.previous, () => turn(page - 1));
  const next = iconButton("next", t.viewer.next, () => turn(page + 1));
  const zoomer = iconButton("zoom", t.viewer.zoom, () => zoom(), { "aria-pressed": false });
  const bar = h("div.page-bar", null, h("div.pager", null, previous, number, total, next), zoomer);
  const element = h("div.page-pane", null, bar, notes, desk);
  let wanted, reply, page, markedPage;

  function turn(target) {
    const within = Math.min(Math.max(target, 1), reply?.total_pages ?? 1);
    if (reply && within && within !== page) onTurn((page = within), within === markedPage);
    number.value = page ?? "";
  }

  function zoom(zoomed = !desk.classList.contains("zoomed")) {
    desk.classList.toggle("zoomed", zoomed);
    zoomer.ariaPressed = zoomed;
    reveal();
  }

  /** Scroll to the mark, whose box is in fractions of the picture. A line too wide to fit shows its start. */
  function reveal() {
    if (!reply?.box) return desk.scrollTo(0, 0);
    const [left, top, right, bottom] = reply.box;
    const fitting = (desk.clientWidth - 2 * MARGIN_PIXELS) / (right - left);
    canvas.style.setProperty("--zoomed-width", `${Math.min(fitting, ZOOMED_PIXELS)}px`);
    const centred = (from, to, size, room) =>
      from * size - Math.max(MARGIN_PIXELS, (room - (to - from) * size) / 2);
    desk.scrollTo(
      canvas.offsetLeft + centred(left, right, canvas.clientWidth, desk.clientWidth),
      canvas.offsetTop + centred(top, bottom, canvas.clientHeight, desk.clientHeight),
    );
  }

  /** On a phone, a whole page is seldom readable. */
  function isTooSmall() {
    const { box, width, height } = reply;
    return (
      box && innerWidth < PHONE_PIXELS && ((box[3] - box[1]) * innerWidth * height) / width < READABLE_PIXELS
    );
  }

  function paint(bitmap, line) {
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height, hidden: false });
    canvas.getContext("2d").drawImage(bitmap, 0, 0);
    bitmap.close();
    canvas.ariaLabel = reply.box ? t.viewer.markedPage(page, line) : t.page(page);
    Object.assign(number, { value: page, max: reply.total_pages });
    total.textContent = `/ ${t.format.number(reply.total_pages)}`;
    previous.ariaDisabled = page <= 1;
    next.ariaDisabled = page >= reply.total_pages;
    fill(notes, line && !reply.box && callout("info", t.viewer.unmarked));
  }

  async function show(place, { turning = false } = {}) {
    wanted = place;
    const { file, line_number } = place;
    if (!turning) markedPage = null;
    desk.ariaBusy = true;
    fill(notes, canvas.hidden && h("p.waiting", null, spinner(), t.loading));
    try {
      const where = line_number ? { line_number } : { page: place.page ?? 1 };
      const got = await run.read("view_page?preview=true&highlights=true", { file, ...where });
      const bitmap = await decode(got);
      if (wanted !== place) return;
      const isFirst = !reply;
      [reply, page] = [got, got.page];
      if (line_number) markedPage = page;
      paint(bitmap, line_number);
      if (isFirst && isTooSmall()) zoom(true);
      else reveal();
    } catch (error) {
      if (wanted !== place) return;
      canvas.hidden = true;
      fill(
        notes,
        errorCallout(
          ui,
          error,
          button("link", t.retry, () => show(place, { turning })),
        ),
      );
    }
    desk.ariaBusy = false;
  }

  return { element, show, reveal };
}
