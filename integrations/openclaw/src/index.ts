/** Heirloom in OpenClaw's memory slot. */

import { addCommands } from "./commands.js";
import { addHooks } from "./hooks.js";
import type { Api } from "./host.js";
import { settingsFrom } from "./settings.js";
import { addTools } from "./tools.js";

export default {
  id: "heirloom",
  name: "Heirloom",
  kind: "memory",
  /** OpenClaw calls this several times in a process, so it starts nothing. */
  register(api: Api): void {
    const settings = settingsFrom(api.pluginConfig);
    addHooks(api, settings);
    addTools(api, settings);
    addCommands(api, settings);
  },
};
