// Which files of a list are earlier versions of those being added.

const folderOf = (name) => name.slice(0, name.indexOf("/") + 1);

/** A Map from each picked `{name}` that has a namesake among `entries`, to that entry. */
export function namesakes(picked, entries) {
  const byName = new Map(entries.toReversed().map((entry) => [entry.name, entry]));
  const listedFolders = new Set(entries.map((entry) => folderOf(entry.name)));
  const found = new Map();
  for (const [folder, items] of Map.groupBy(picked, ({ name }) => folderOf(name))) {
    // A tool made in another way may hold this very folder's files, named without the folder.
    const bare = items.filter(({ name }) => byName.has(name.slice(folder.length))).length;
    const skipped = !listedFolders.has(folder) && bare > Math.max(1, items.length / 2) ? folder.length : 0;
    for (const item of items) {
      const name = item.name.slice(skipped);
      if (byName.has(name)) found.set(item, byName.get(name));
      byName.delete(name);
    }
  }
  return found;
}

/** The name before the server told it from a namesake's: `a.txt` for `a (2).txt`. */
export function plainName(name) {
  return name.replace(/ \(\d+\)(?=(\.[^./]*)?$)/, "");
}
