//! Opens a store for the Python module, with the models that the command would use.

use heirloom::{Engine, Error, Result};
use heirloom_server::{Config, InProcess};

use crate::session;
use crate::settings::Settings;

/// These choose a store or a space, which the caller does by other means.
const NOT_FOR_A_LIBRARY: [&str; 4] = ["db", "server", "space", "token"];

/// Opens a file or a `postgres://` URL. `given` has keys and values of the settings file, which win over the
/// `HEIRLOOM_*` variables. The file itself is a person's, so a program does not read it.
pub fn open_in_process(location: &str, given: &[(String, String)]) -> Result<InProcess> {
    let mut settings = Settings::default();
    settings.read_variables()?;
    for (key, value) in given {
        if NOT_FOR_A_LIBRARY.contains(&key.as_str()) {
            return Err(Error::invalid(key, "does not apply to a store in process"));
        }
        settings.set_given(key, value)?;
    }
    settings.db = Some(location.to_owned());
    settings.server = None;

    let mut config = Config::default();
    if let Some(interval) = settings.sleep_every {
        config.sleep_every = interval.0;
    }
    let engine = Engine::open(location, session::options(&settings)?)?;
    InProcess::start(engine, config)
}
