//! Stands in for Ethos's socket on systems that have no Unix sockets.

use std::path::Path;

use heirloom::{Error, Result};
use heirloom_server::extension::App;
use tokio::task::JoinSet;

pub(crate) enum Socket {}

impl Socket {
    pub fn bind(_: &Path) -> Result<Self> {
        Err(Error::invalid("socket", "needs a Unix system").with_hint("use Ethos's HTTP routes"))
    }

    pub async fn accept(self, _: App, _: usize) -> JoinSet<()> {
        match self {}
    }
}
