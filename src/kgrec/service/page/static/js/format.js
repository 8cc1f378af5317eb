// Figures in words, as kgrec's own sentences give them.

export const upperFirst = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const shortLabel = (label) => upperFirst(label.replace(/^number of /, ""));

export const spaced = (name) => name.replaceAll("_", " ");

export const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** Only a full match is 100%. */
export function percent(share) {
  if (share === null) return "unknown";
  const options = { maximumFractionDigits: 0, roundingMode: "halfEven" };
  return `${Math.min((share * 100).toLocaleString("en", options), share >= 1 ? 100 : 99)}%`;
}

export function decimal(value, signDisplay = "negative") {
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return value.toLocaleString("en", { ...digits, signDisplay }).replace("-", "−");
}

export const STATUS_SIGNS = { met: "✓", near: "≈", missed: "✕", unknown: "?" };

/** Such as "4 of 5 wishes". A taste was inferred, so it is never counted among the wishes. */
export function tallies(attributes) {
  return Object.entries({ stated: ["wish", "wishes"], inferred: ["taste"] }).flatMap(([source, nouns]) => {
    const own = attributes.filter((attribute) => attribute.source === source);
    const met = own.filter((attribute) => attribute.status === "met");
    return own.length ? [`${met.length} of ${counted(own.length, ...nouns)}`] : [];
  });
}
