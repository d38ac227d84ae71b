// Numbers, sizes and dates as a language writes them.

export function formats(language, byteUnits, [opening, closing]) {
  const decimals = (minimumFractionDigits, maximumFractionDigits) =>
    new Intl.NumberFormat(language, { minimumFractionDigits, maximumFractionDigits }).format;
  const number = decimals(0, 0);
  const tenths = decimals(0, 1);
  const plurals = new Intl.PluralRules(language);
  const dates = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
  return {
    number,
    figure: decimals(0, 6),
    point: tenths(0.5)[1],
    quoted: (name) => opening + name + closing,
    isSingular: (count) => plurals.select(count) === "one",
    score: decimals(2, 2),
    percent: new Intl.NumberFormat(language, { style: "percent" }).format,
    date: (iso) => dates.format(new Date(iso)),
    count: (count, one, many = `${one}s`) =>
      `${number(count)} ${plurals.select(count) === "one" ? one : many}`,
    duration: (milliseconds) =>
      milliseconds < 1000 ? `${number(milliseconds)}\u00a0ms` : `${tenths(milliseconds / 1000)}\u00a0s`,
    /** In steps of 1,024, like the server's limits. */
    bytes(size) {
      const power = Math.min(Math.floor(Math.log2(size || 1) / 10), byteUnits.length - 1);
      return `${tenths(size / 1024 ** power)}\u00a0${byteUnits[power]}`;
    },
  };
}
