// Which files of a list are earlier versions of those being added.

/** An entry's name before the server told it from a namesake's: `a.txt` for `a (2).txt`. */
export const givenName = ({ record, name }) => record?.uploaded_as ?? record?.name ?? name;

const baseName = (name) => name.slice(name.lastIndexOf("/") + 1);
const endsAlike = (one, other) => one.endsWith(`/${other}`) || other.endsWith(`/${one}`);

/**
 * Each `{item, name, versions, isSure}` where the picked `item` may replace `versions`, the entries called `name`.
 * Without an exact namesake, `invoice.txt` may be `2024/invoice.txt`, or the reverse. That is sure if neither
 * could be another file.
 */
export function namesakes(picked, entries) {
  const byName = Map.groupBy(entries, givenName);
  const pickedNames = new Set(picked.map(({ name }) => name));
  const unclaimed = Map.groupBy(
    [...byName.keys()].filter((name) => !pickedNames.has(name)),
    baseName,
  );
  const pairs = picked.flatMap((item) => {
    const alike = unclaimed.get(baseName(item.name))?.filter((name) => endsAlike(name, item.name)) ?? [];
    const names = byName.has(item.name) ? [item.name] : alike;
    return names.map((name) => ({ item, name, versions: byName.get(name), isSure: names.length === 1 }));
  });
  const claims = Map.groupBy(pairs, ({ name }) => name);
  return pairs.map((pair) => ({ ...pair, isSure: pair.isSure && claims.get(pair.name).length === 1 }));
}
