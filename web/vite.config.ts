import { defineConfig, type Plugin } from "vite";

/** Tells `src/offline.ts` which files to keep. */
const listAssets: Plugin = {
  name: "list-assets",
  transformIndexHtml: {
    order: "post",
    handler(_, { bundle = {} }) {
      const assets = Object.keys(bundle).filter((path) => path.startsWith("assets/"));
      return [{ tag: "meta", attrs: { name: "assets", content: assets.sort().join(" ") }, injectTo: "head" }];
    },
  },
};

export default defineConfig({
  base: "./",
  plugins: [listAssets],
  worker: { format: "es" },
  build: { license: { fileName: "licences.txt" }, assetsInlineLimit: 0 },
});
