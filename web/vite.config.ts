import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  worker: { format: "es" },
  build: { license: { fileName: "licences.txt" }, assetsInlineLimit: 0 },
});
