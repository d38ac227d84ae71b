// Turns what was dropped or browsed into `{picked: [{file, name}], hidden, failed}`.
// A folder's files are named from the folder on, so that two folders never mix. Hidden ones are passed over.

const isHidden = (name) => name.startsWith(".");
const byName = (one, other) => one.name.localeCompare(other.name, undefined, { numeric: true });

export function fromInput(files) {
  const all = Array.from(files, (file) => ({ file, name: file.webkitRelativePath || file.name }));
  const picked = all.filter(({ name }) => !name.split("/").slice(1).some(isHidden));
  if (files[0]?.webkitRelativePath) picked.sort(byName);
  return { picked, hidden: all.length - picked.length, failed: [] };
}

export async function fromDrop(transfer) {
  const found = { picked: [], hidden: 0, failed: [] };
  // The browser empties the transfer at the first await.
  const items = Array.from(transfer.items)
    .filter((item) => item.kind === "file")
    .map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await walk(entry, entry.name, found);
    else if (file) found.picked.push({ file, name: file.name });
  }
  return found;
}

async function walk(entry, name, found) {
  try {
    if (entry.isFile) {
      found.picked.push({ file: await new Promise((resolve, reject) => entry.file(resolve, reject)), name });
      return;
    }
    for (const child of await childrenOf(entry)) {
      if (isHidden(child.name)) found.hidden += 1;
      else await walk(child, `${name}/${child.name}`, found);
    }
  } catch {
    found.failed.push(name);
  }
}

async function childrenOf(folder) {
  const reader = folder.createReader();
  const children = [];
  for (;;) {
    // Chromium gives a hundred entries a call.
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return children.sort(byName);
    children.push(...batch);
  }
}
