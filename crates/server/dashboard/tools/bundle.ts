// Writes all that the server embeds to the folder that is named: our own code as one bundle, and the libraries as published.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { buildSync } from "esbuild";

const LIBRARIES: { name: string; license: string; files: string[] }[] = [
  { name: "preact", license: "LICENSE", files: ["dist/preact.mjs", "hooks/dist/hooks.mjs"] },
  { name: "chart.js", license: "LICENSE.md", files: ["dist/chart.umd.min.js"] },
  // It is part of the build of Chart.js.
  { name: "@kurkle/color", license: "LICENSE", files: [] },
  { name: "cytoscape", license: "LICENSE", files: ["dist/cytoscape.esm.min.mjs"] },
  { name: "@fontsource-variable/inter", license: "LICENSE", files: ["files/inter-latin-wght-normal.woff2"] },
  { name: "@fontsource/newsreader", license: "LICENSE", files: ["files/newsreader-latin-500-normal.woff2"] },
];

const out = process.argv[2];
if (!out) throw new Error("usage: bundle.js FOLDER");
rmSync(out, { recursive: true, force: true });
mkdirSync(join(out, "vendor"), { recursive: true });

const licenses = LIBRARIES.map(({ name, license, files }) => {
  const at = (file: string): string => join("node_modules", name, file);
  for (const file of files) copyFileSync(at(file), join(out, "vendor", basename(file)));
  const { version } = JSON.parse(readFileSync(at("package.json"), "utf8"));
  return `==== ${name} ${version} ====\n\n${readFileSync(at(license), "utf8").trim()}\n`;
});
writeFileSync(join(out, "vendor/licenses.txt"), licenses.join("\n"));

for (const file of ["index.html", "icon.svg"]) copyFileSync(join("src", file), join(out, file));
buildSync({
  entryPoints: [
    { in: "src/main.tsx", out: "app" },
    { in: "src/styles/index.css", out: "app" },
  ],
  outdir: out,
  bundle: true,
  format: "esm",
  target: "es2023",
  minify: true,
  // A change then shows in a few lines, and not in the whole file.
  lineLimit: 2000,
  packages: "external",
  external: ["*.woff2"],
});
