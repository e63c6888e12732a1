#!/usr/bin/env node
// Starts the binary from the package for this platform, which npm installs as an optional dependency.
"use strict";

const { spawn } = require("node:child_process");

const platform = `${process.platform}-${process.arch}`;
let binary;
try {
  binary = require.resolve(`hookpkg-${platform}/hookpkg${process.platform === "win32" ? ".exe" : ""}`);
} catch {
  console.error(`hookpkg: the package hookpkg-${platform} is not installed.`);
  console.error("Either this platform has no binary, or optional dependencies were left out of the install.");
  process.exit(3);
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
// A terminal sends Ctrl-C to both processes, and hookpkg needs time to clean up after it.
process.on("SIGINT", () => {});
process.on("SIGTERM", () => child.kill("SIGTERM"));
child.on("error", (error) => {
  console.error(`hookpkg: cannot start ${binary}: ${error.message}`);
  process.exit(3);
});
child.on("exit", (code, signal) => process.exit(code ?? 128 + require("node:os").constants.signals[signal]));
