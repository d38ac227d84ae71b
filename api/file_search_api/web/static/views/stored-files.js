// The account's uploads: pin one without sending it again, or delete one to free its space.

import { h } from "./dom.js";
import { kindBadge } from "./file-list.js";
import { showList } from "./list-dialog.js";

export function openStoredFiles(ui) {
  const { t, api, draft, triggerFiles } = ui;
  const entryOf = (record) => draft.files.entries.find((entry) => entry.record?.id === record.id);

  async function load() {
    // Files that are about to be deleted, with a run or with this draft, are not on offer.
    const passing = [...triggerFiles.entries, ...draft.files.entries].filter((entry) => !entry.kept);
    const passingIds = new Set(passing.map((entry) => entry.record?.id));
    return (await api.all("files")).filter((record) => !record.temporary && !passingIds.has(record.id));
  }

  function unpin(record) {
    const entry = entryOf(record);
    if (entry) draft.files.remove(entry);
  }

  function choice(record) {
    const onchange = ({ target }) => (target.checked ? draft.files.addStored([record]) : unpin(record));
    return h(
      "label",
      null,
      h("input", { type: "checkbox", checked: Boolean(entryOf(record)), onchange }),
      kindBadge(record.name),
      h(
        "span.title",
        null,
        h("strong.clip", { dir: "auto" }, record.name),
        h("span.hint", null, `${t.format.bytes(record.size)} · ${t.format.date(record.created_at)}`),
      ),
    );
  }

  async function remove(record) {
    await api.text("DELETE", `files/${record.id}`);
    unpin(record);
  }

  showList(ui, { words: t.stored, picture: "file", load, choice, remove });
}
