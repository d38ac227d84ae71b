// Turns what was dropped or browsed into `{picked: [{file, name}], leftOut: [{name, reason}], failed}`.
// A folder's files are named from the folder on, so that two folders never mix. What a folder leaves out follows
// `rules`, the manifest's `left_out`, as on the command line. What is itself dropped is always taken.

const byName = (one, other) => one.name.localeCompare(other.name, undefined, { numeric: true });

/** Why an item of a folder is left out, if it is. A subfolder comes with its children's names. */
function reasonFor(rules, name, children = []) {
  const reason = Object.keys(rules.names).find((one) => new RegExp(rules.names[one]).test(name));
  return reason ?? (children.some((child) => rules.markers.includes(child)) && "dependencies");
}

export function fromInput(files, rules) {
  const all = Array.from(files, (file) => ({ file, name: file.webkitRelativePath || file.name }));
  if (files[0]?.webkitRelativePath) all.sort(byName);
  const steps = (name) => name.split("/").map((part, at, parts) => [parts.slice(0, at).join("/"), part]);
  const children = new Map();
  for (const [folder, part] of all.flatMap(({ name }) => steps(name)))
    children.set(folder, (children.get(folder) ?? new Set()).add(part));
  const reasons = new Map();
  const isLeftOut = ([folder, part]) => {
    const path = `${folder}/${part}`;
    if (!reasons.has(path)) reasons.set(path, reasonFor(rules, part, [...(children.get(path) ?? [])]));
    return reasons.get(path);
  };
  const picked = all.filter(({ name }) => !steps(name).slice(1).some(isLeftOut));
  const leftOut = [...reasons].flatMap(([name, reason]) => (reason ? { name, reason } : []));
  return { picked, leftOut, failed: [] };
}

export async function fromDrop(transfer, rules) {
  const found = { picked: [], leftOut: [], failed: [] };

  async function walk(entry, name, isDropped) {
    try {
      let reason = !isDropped && reasonFor(rules, entry.name);
      const children = entry.isDirectory && !reason ? await childrenOf(entry) : [];
      const names = children.map((child) => child.name);
      reason ||= !isDropped && reasonFor(rules, entry.name, names);
      if (reason) found.leftOut.push({ name, reason });
      else if (entry.isFile) found.picked.push({ file: await new Promise(entry.file.bind(entry)), name });
      else for (const child of children) await walk(child, `${name}/${child.name}`);
    } catch {
      found.failed.push(name);
    }
  }

  // The browser empties the transfer at the first await.
  const items = Array.from(transfer.items)
    .filter((item) => item.kind === "file")
    .map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await walk(entry, entry.name, true);
    else if (file) found.picked.push({ file, name: file.name });
  }
  return found;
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
