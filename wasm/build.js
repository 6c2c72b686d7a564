// `node wasm/build.js [site] [package]` writes `dist/site/` and `dist/turnwise-VERSION.tgz`.
//
// TURNWISE_WASM_PROFILE names another profile of Cargo's, and TURNWISE_DIST another folder.

import { execFileSync, execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import process from "node:process";

import { buildSync } from "esbuild";

const ROOT = join(import.meta.dirname, "..");
const TRIPLE = "wasm32-unknown-unknown";
const target = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
const dist = resolve(ROOT, process.env.TURNWISE_DIST ?? "dist");
const profile = process.env.TURNWISE_WASM_PROFILE ?? "wasm";

// At Cargo's levels for size no loop is vectorised, and whatever is marked `#[inline]` is still copied freely. So the level
// is one for speed, with the passes that copy code held back.
const LLVM = ["inline-threshold=20", "inlinehint-threshold=45", "unroll-threshold=0", "unroll-runtime=false", "force-vector-interleave=1", "enable-epilogue-vectorization=false"];
const FLAGS = ["-C target-feature=+simd128", ...LLVM.map((flag) => `-C llvm-args=-${flag}`)].join(" ");

/** @param {string} command @param {string[]} words */
function cargo(command, ...words) {
  const env = { ...process.env, CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: FLAGS };
  execFileSync("cargo", [command, "--locked", "--package", "turnwise-wasm", ...words], { cwd: ROOT, env, stdio: "inherit" });
}

/** The module and its bindings. */
function compile() {
  const folder = join(target, TRIPLE, profile);
  cargo("build", "--lib", "--target", TRIPLE, "--profile", profile);
  const small = profile === "unoptimised" ? [] : ["--small"];
  cargo("run", "--features", "bind", "--profile", "unoptimised", "--", join(folder, "turnwise_wasm.wasm"), folder, ...small);
  return ["bindings.js", "bindings_bg.wasm"].map((name) => join(folder, name));
}

/** @param {string} folder @param {RegExp} names */
function filesIn(folder, names) {
  return readdirSync(join(ROOT, folder)).filter((name) => names.test(name)).map((name) => join(ROOT, folder, name));
}

/** Makes a folder of just these files. Of two with one name, the later stays. @param {string} folder @param {string[]} files */
function gather(folder, files) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const file of files) copyFileSync(file, join(folder, basename(file)));
}

/** @param {string} file @param {string | RegExp} old @param {string} text */
function edit(file, old, text) {
  writeFileSync(file, readFileSync(file, "utf8").replace(old, text));
}

/** @param {string[]} compiled */
function site(compiled) {
  const [sources, folder] = [join(target, "site"), join(dist, "site")];
  const engine = filesIn("wasm/js", /^(browser.*|engine|routes)\.js$/);
  gather(sources, [...filesIn("web", /\.(js|css|html|svg)$/), ...engine, ...compiled, ...filesIn("wasm/site", /\.(js|webmanifest)$/)]);
  gather(folder, readdirSync(sources).filter((name) => !/\.(js|css)$/.test(name) || name === "offline.js").map((name) => join(sources, name)));
  const entryPoints = ["main.js", "browser-worker.js", "base.css", "page.css"].map((name) => join(sources, name));
  buildSync({ entryPoints, outdir: folder, bundle: true, minify: true, format: "esm", charset: "utf8" });
  // The module and its worker start to load at once, and not after the script that names them.
  const head = [
    '<link rel="manifest" href="manifest.webmanifest">',
    '<link rel="preload" href="bindings_bg.wasm" as="fetch" crossorigin>',
    '<link rel="modulepreload" href="browser-worker.js">',
  ];
  edit(join(folder, "index.html"), "</head>", `  ${head.join("\n  ")}\n</head>`);
  const files = readdirSync(folder).sort();
  const version = files.reduce((hash, name) => hash.update(readFileSync(join(folder, name))), createHash("sha256")).digest("hex");
  edit(join(folder, "offline.js"), /const SITE = .*/, `const SITE = ${JSON.stringify({ version, files: ["./", ...files] })};`);
}

/** @param {string[]} compiled */
function pack(compiled) {
  const folder = join(target, "package");
  const own = filesIn("wasm/js", /\.js$|^index\.d\.ts$|^package\.json$/);
  gather(folder, [...own, ...compiled, join(ROOT, "web/pixels.js"), ...filesIn(".", /^LICENSE/)]);
  copyFileSync(join(ROOT, "docs/javascript.md"), join(folder, "README.md"));
  const version = /^version = (".*")/m.exec(readFileSync(join(ROOT, "Cargo.toml"), "utf8"))?.[1];
  edit(join(folder, "package.json"), '"description"', `"version": ${version},\n  "description"`);
  mkdirSync(dist, { recursive: true });
  execSync(`npm pack --loglevel warn ${JSON.stringify(folder)}`, { cwd: dist, stdio: "inherit" });
}

const compiled = compile();
if (process.argv.includes("site")) site(compiled);
if (process.argv.includes("package")) pack(compiled);
