// Names the encoding of a text file. It is part of an upload, so the file is sent again and replaces itself.

import { button, showDialog } from "./controls.js";
import { fill, form, h } from "./dom.js";
import { errorCallout } from "./messages.js";

export function chooseEncoding(ui, files, entry) {
  const { t } = ui;
  const words = t.encoding;
  const options = Object.entries(words.common).map(([value, label]) => h("option", { value }, label));
  const box = h("input.input", {
    id: "encoding",
    list: "encodings",
    value: entry.record.encoding,
    autocomplete: "off",
  });
  const failure = h("div.stack");

  async function apply() {
    try {
      await files.readAs(entry, box.value.trim());
      dialog.close();
    } catch (error) {
      fill(failure, errorCallout(ui, error));
    }
  }

  const cancel = button("button", t.cancel, () => dialog.close());
  const content = form(
    ".stack",
    apply,
    h("div.field", null, h("label.label", { for: box.id }, words.label), box),
    h("datalist", { id: "encodings" }, options),
    failure,
    h("div.actions", null, cancel, h("button.button.primary", null, words.apply)),
  );
  const title = words.title(entry.name);
  const dialog = showDialog(ui, ".confirm", title, h("h2", null, title), h("p", null, words.help), content);
}
