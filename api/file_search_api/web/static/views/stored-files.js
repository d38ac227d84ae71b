// The account's uploads: pin one without sending it again, or delete some to free their space.

import { button, confirm, nameList } from "./controls.js";
import { h } from "./dom.js";
import { kindBadge } from "./file-row.js";
import { showList } from "./list-dialog.js";

const MAX_IDS_A_REQUEST = 1000;

export function openStoredFiles(ui) {
  const { t, api, draft, triggerFiles } = ui;
  const entryOf = (record) => draft.files.stored.find((entry) => entry.record.id === record.id);

  async function load() {
    // This page's own unsaved uploads are in its lists already. A run's files go with their run.
    const ours = [...triggerFiles.entries, ...draft.files.entries].filter((entry) => entry.isOurs);
    const ourIds = new Set(ours.map((entry) => entry.record?.id));
    return (await api.all("files")).filter(
      (record) => !record.temporary || (record.expires_at && !ourIds.has(record.id)),
    );
  }

  function use({ tools, temporary }) {
    if (tools.length) return t.stored.pinnedBy(tools.map(({ name }) => name));
    return temporary ? t.stored.temporary : t.stored.unused;
  }

  function choice(record) {
    const onchange = ({ target }) =>
      target.checked ? draft.files.addStored([record]) : draft.files.remove([entryOf(record)]);
    return h(
      "label",
      null,
      h("input", { type: "checkbox", checked: Boolean(entryOf(record)), onchange }),
      kindBadge(record.name),
      h(
        "span.title",
        null,
        h("strong.clip", { dir: "auto" }, record.name),
        h("span.hint.clip", null, `${t.format.bytes(record.size)} · ${t.format.date(record.created_at)}`),
        h("span.hint", { class: record.tools.length > 0 && "hint pinned" }, use(record)),
      ),
    );
  }

  /** The server spares a file that was pinned since the list was loaded, by a tool that the user was not told of. */
  async function remove(records) {
    const only_pinned_by = records.flatMap(({ tools }) => tools.map(({ id }) => id));
    const spared = [];
    for (let at = 0; at < records.length; at += MAX_IDS_A_REQUEST) {
      const batch = records.slice(at, at + MAX_IDS_A_REQUEST);
      const file_ids = batch.map(({ id }) => id);
      const { deleted, missing, kept } = await api.json("POST", "files/delete", { file_ids, only_pinned_by });
      draft.forget([...deleted, ...missing]);
      spared.push(...batch.filter(({ id }) => kept.includes(id)).map(({ name }) => name));
    }
    return spared.length > 0 && t.stored.spared(spared);
  }

  const isUnused = (record) => !record.tools.length && !record.temporary && !entryOf(record);

  /** Deletes the unused files among those that the filter shows. */
  function footer(found, attempt) {
    const unused = found.filter(isUnused);
    const size = unused.reduce((sum, record) => sum + record.size, 0);
    async function purge() {
      const chosen = found.filter(isUnused);
      const text = [h("p", null, t.stored.purgeText), nameList(ui, chosen)];
      if (!chosen.length || !(await confirm(ui, t.stored.purgeTitle(chosen.length), text, t.delete))) return;
      attempt(() => remove(chosen));
    }
    return unused.length > 0 && button("button.small", t.stored.purge(unused.length, size), purge);
  }

  showList(ui, {
    words: t.stored,
    picture: "file",
    load,
    choice,
    warning: ({ tools }) => t.stored.deleteText(tools.map(({ name }) => name)),
    remove: (record) => remove([record]),
    footer,
  });
}
