// The two places that take files: those pinned to the tool, and those that stand for a trigger's in a test.

import { namesakes } from "../state/namesakes.js";
import { fromDrop, fromInput } from "../state/picking.js";
import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { fileList } from "./file-list.js";
import { icon } from "./icons.js";
import { chooseReplacements } from "./replace-dialog.js";
import { openStoredFiles } from "./stored-files.js";

async function add(ui, files, found) {
  const replacements = await chooseReplacements(ui, namesakes(found.picked, files.listed));
  if (replacements) files.add(found, replacements);
}

/** Send the files and folders dropped on `element` to `files`. The innermost such element gets them. */
export function acceptDrops(ui, element, files) {
  const claim = (handle) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    handle(event);
  };
  const leave = () => element.classList.remove("dragging");
  element.addEventListener(
    "dragover",
    claim(() => element.classList.add("dragging")),
  );
  element.addEventListener("dragleave", leave);
  element.addEventListener("drop", leave);
  element.addEventListener(
    "drop",
    claim(async (event) => add(ui, files, await fromDrop(event.dataTransfer, ui.manifest.left_out))),
  );
  return element;
}

function browse(ui, kind, label, files, attributes) {
  const onchange = () => {
    add(ui, files, fromInput(input.files, ui.manifest.left_out));
    input.value = "";
  };
  const input = h("input", { type: "file", multiple: true, hidden: true, onchange, ...attributes });
  return [button(kind, label, () => input.click()), input];
}

export function pinnedFiles(ui) {
  const { t, draft, fields, language, manifest } = ui;
  const { files } = draft;
  const total = h("span.total.hint");
  const pickers = [
    browse(ui, "button.small", t.files.browse, files),
    browse(ui, "button.small", t.files.browseFolder, files, { webkitdirectory: true }),
  ];
  const drop = h(
    "div.drop",
    null,
    h("span.empty-icon", null, icon("upload")),
    h("p", null, t.files.drop),
    h("p.hint", null, t.files.formats(manifest.limits.max_file_bytes)),
    h("div.actions", null, pickers),
  );
  ui.watch([files], () => {
    const { stored } = files;
    drop.classList.toggle("compact", files.entries.length > 0);
    fill(
      total,
      stored.length > 0 &&
        t.files.total(
          stored.length,
          stored.reduce((sum, entry) => sum + entry.size, 0),
        ),
    );
  });
  const title = h(
    "h3",
    { id: "pinned", title: fields.file_ids.help[language] },
    fields.file_ids.label[language],
  );
  const reuse = button("link.hint", t.stored.open, () => openStoredFiles(ui), { "aria-haspopup": "dialog" });
  return h(
    "div.files",
    { role: "group", "aria-labelledby": "pinned" },
    h("div.spread", null, h("div.actions", null, title, total), reuse),
    drop,
    fileList(ui, files, pickers[0][0]),
  );
}

/** `beside` shares its first line. */
export function triggerFiles(ui, beside) {
  const { t, triggerFiles: files } = ui;
  const picker = browse(ui, "button.quiet.small", [icon("plus"), t.trigger.add], files);
  const section = h(
    "div.trigger.stack",
    { role: "group", "aria-label": t.trigger.title },
    h("div.actions", null, picker, h("span.hint.clip", { title: t.trigger.help }, t.trigger.help), beside),
    fileList(ui, files, picker[0]),
  );
  return acceptDrops(ui, section, files);
}
