// Finding an alg set's cases by the names that cubers use.

/** @type {Record<string, string[] | undefined>} */
const NICKNAMES = {
  oll21: ["h", "doublesune"],
  oll22: ["pi", "bruno"],
  oll23: ["u", "headlights"],
  oll24: ["t", "chameleon"],
  oll25: ["l", "bowtie"],
  oll26: ["antisune"],
  oll27: ["sune"],
};

/** @param {string} text */
const bare = (text) => text.toLowerCase().replace(/[^a-z0-9]/g, "");

/**
 * The cases that answer to what was typed, those with just that name first.
 * @template {{name: string}} Case
 * @param {Case[]} cases
 * @param {string} typed
 */
export function matching(cases, typed) {
  const wanted = bare(typed).replace(/(?<=.)perm(utation)?$/, "");
  const namesOf = (/** @type {Case} */ { name }) => {
    const short = bare(name.replace(/\(.*/, ""));
    return [short, short.replace(/^oll/, ""), bare(name), ...(NICKNAMES[short] ?? [])];
  };
  const exact = cases.filter((each) => namesOf(each).includes(wanted));
  return [...new Set([...exact, ...cases.filter((each) => namesOf(each).some((name) => name.includes(wanted)))])];
}

/** The set that a name such as `T perm` or `Sune` belongs to, if it tells. @param {string} typed */
export function setOf(typed) {
  const name = bare(typed);
  if (/.perm$|^([ajnru][ab]|g[a-d])$/.test(name)) return "pll";
  return /^oll\d/.test(name) || (name.length > 2 && Object.values(NICKNAMES).flat().includes(name)) ? "oll" : undefined;
}
