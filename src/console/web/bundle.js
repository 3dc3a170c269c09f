// Usage: node bundle.js FOLDER
// Writes console.js and console.css there, with the licence of each library that went into them.
import { build } from "esbuild";
import { appendFileSync, readFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const folder = resolve(process.argv[2]);

function notice(library) {
  const path = join(here, library);
  const { name, version, license } = JSON.parse(readFileSync(join(path, "package.json"), "utf8"));
  const file = readdirSync(path).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? readFileSync(join(path, file), "utf8").trim() : `Licence: ${license}`;
  return `\n/*! ${name} ${version}\n\n${text.replaceAll("*/", "* /")}\n*/\n`;
}

const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: { console: "src/main.tsx" },
  outdir: folder,
  bundle: true,
  minify: true,
  target: "es2022",
  legalComments: "eof",
  metafile: true,
  logLevel: "warning",
});

const libraries = Object.keys(metafile.inputs).flatMap(
  (input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
);
appendFileSync(join(folder, "console.js"), [...new Set(libraries)].sort().map(notice).join(""));
