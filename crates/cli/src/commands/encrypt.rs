//! `encrypt`.

use heirloom::{Engine, Result};

use crate::arguments::Global;
use crate::hooks;
use crate::output::{Output, memories};
use crate::session::options;
use crate::settings::{Settings, variable};

pub fn run(global: &Global, settings: &Settings, output: Output) -> Result<()> {
    let file = settings.local_db("encrypt")?;
    let copied = Engine::encrypt(&file, options(settings)?)?;
    output.warn(hooks::catch_up(global, settings).err());
    let refused = hooks::spools(global, settings)
        .into_iter()
        .flat_map(|spool| spool.queue.refused());
    output.warn(refused.map(|file| format!("{} may still be readable; delete it", file.display())));
    let is_from_shell = ["HEIRLOOM_KEY", "HEIRLOOM_KEY_FILE"]
        .into_iter()
        .any(|name| variable(name).is_some());
    output.warn(
        is_from_shell
            .then_some("agents may not see this shell's key; set `key_file` in the settings file"),
    );
    output.answer(&copied, |copied| {
        vec![
            format!("Encrypted {}, which holds {}.", file.display(), memories(copied.memories)),
            "Keep a copy of the key: nothing can be read without it. Earlier backups are not encrypted.".into(),
        ]
    })
}
