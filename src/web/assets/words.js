// Formats numbers and times for display.

/** @param {number} number @param {string} noun */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {string} word */
export function capitalised(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** @param {number} roundsLeft The rounds that are left, counting this one. */
export function roundName(roundsLeft) {
  return (
    ["Champion", "Final", "Semi-finals", "Quarter-finals"][roundsLeft] ??
    `Round of ${2 ** roundsLeft}`
  );
}

/** Writes 2.5 as 2½. @param {number} points */
export function halves(points) {
  return Number.isInteger(points) ? String(points) : `${Math.floor(points) || ""}½`;
}

/** A whole number with its sign, rounded as in the terminal. @param {number} number */
export function signed(number) {
  const rounded = Number(number.toFixed(0));
  return rounded > 0 ? `+${rounded}` : String(rounded).replace("-", "−");
}

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.round(ms / 1000);
  if (ms < 10) return `${ms.toFixed(2)} ms`;
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (seconds < 60) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** A rounded duration, for estimates. @param {number} ms */
export function roughly(ms) {
  const minutes = Math.round(ms / 60_000);
  if (ms < 55_000) return `${Math.max(5, Math.round(ms / 5000) * 5)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A time as on a chess clock, with tenths in the last minute. @param {number} ms */
export function clockFace(ms) {
  const tenths = Math.max(0, Math.floor(ms / 100));
  const [minutes, seconds] = [Math.floor(tenths / 600), Math.floor(tenths / 10) % 60];
  return `${minutes}:${String(seconds).padStart(2, "0")}${minutes ? "" : `.${tenths % 10}`}`;
}
