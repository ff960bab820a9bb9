// The packages that tests/web uses. They are installed in sim/web, where only a file here finds them.
export { default as axe } from "axe-core";
export { deflateSync, strToU8, unzipSync, zipSync } from "fflate";
export { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
