// What changed between two states of a file's metadata or of a tool, so that two editors' changes can be merged.

export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** The keys that differ, with their values in `after`, or null for those that it lacks. */
export function changesBetween(before, after) {
  const [old, current] = [before, after].map((one) => new Map(Object.entries(one)));
  const keys = [...old.keys(), ...current.keys()].filter((key) => !same(old.get(key), current.get(key)));
  return Object.fromEntries(keys.map((key) => [key, current.get(key) ?? null]));
}

/** The changes from `base` to `theirs`, but for the keys that `mine` has changed too. */
export function changesToTake(base, mine, theirs) {
  const own = changesBetween(base, mine);
  const changes = Object.entries(changesBetween(base, theirs));
  return Object.fromEntries(changes.filter(([key]) => !Object.hasOwn(own, key)));
}

/** A list with what either side added to `base`, and without what either removed. */
export function mergedList(base, mine, theirs) {
  const isKept = (item) => !base.includes(item) || (mine.includes(item) && theirs.includes(item));
  return [...new Set([...theirs, ...mine])].filter(isKept);
}
