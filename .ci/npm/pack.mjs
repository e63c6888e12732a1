// Packs goreleaser's binaries for npm: node .ci/npm/pack.mjs
//
// It writes dist/npm/platforms/*.tgz, one for each binary, and dist/npm/hookpkg-VERSION.tgz,
// which depends on them all. No package has an install script.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";

const read = (name) => JSON.parse(readFileSync(join("dist", name), "utf8"));
const { version } = read("metadata.json");
const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = process.env;

function pack(fields, files, destination) {
  const folder = mkdtempSync(join(tmpdir(), "hookpkg-npm-"));
  const source = repository && { repository: { type: "git", url: `git+${server}/${repository}.git` } };
  writeFileSync(join(folder, "package.json"), JSON.stringify({ version, license: "MIT", ...source, ...fields }, null, 2));
  for (const file of [...files, "LICENSE"]) {
    copyFileSync(file, join(folder, basename(file)));
  }
  mkdirSync(destination, { recursive: true });
  execFileSync("npm", ["pack", "--silent", "--pack-destination", resolve(destination)], { cwd: folder, stdio: "inherit" });
  rmSync(folder, { recursive: true });
}

const optionalDependencies = {};
for (const { goos, goarch, path } of read("artifacts.json").filter((artifact) => artifact.type === "Binary")) {
  const os = goos === "windows" ? "win32" : goos;
  const cpu = goarch === "amd64" ? "x64" : goarch;
  const name = `hookpkg-${os}-${cpu}`;
  optionalDependencies[name] = version;
  pack({ name, description: `The hookpkg binary for ${os} on ${cpu}`, os: [os], cpu: [cpu], preferUnplugged: true }, [path], "dist/npm/platforms");
}
pack(
  { name: "hookpkg", description: "Check, write and share Claude Code hooks", bin: { hookpkg: "hookpkg.cjs" }, engines: { node: ">=18" }, optionalDependencies },
  [".ci/npm/hookpkg.cjs", "README.md"],
  "dist/npm",
);
