/** The plugin's settings. OpenClaw has checked them against the manifest. */
import { readFileSync } from "node:fs";
const USUAL = {
    user: "default",
    links: {},
    autoRecall: true,
    autoCapture: true,
    recallMaxResults: 6,
    retrieveMethod: "hybrid",
    memoryTypes: [],
    profileEvery: 1,
    captureStrategy: "last_turn",
    asyncCapture: true,
    queryPrefix: "",
    tags: [],
    timeoutMs: 5000,
    debug: false,
    command: ["heirloom"],
};
export function settingsFrom(chosen) {
    return { ...USUAL, ...leftBySetup(), ...chosen };
}
function leftBySetup() {
    try {
        return JSON.parse(readFileSync(new URL("launch.json", import.meta.url), "utf8"));
    }
    catch {
        // The plugin was installed in another way.
        return {};
    }
}
