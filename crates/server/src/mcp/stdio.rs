//! The tools for one client that started this process.

use std::sync::Arc;

use heirloom::{Access, Error, ErrorCode, Result};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use serde_json::Value;

use super::{Connection, Handler, Workspace};

/// The memory of whoever runs the process. Both methods may block.
pub trait Local: Send + Sync + 'static {
    /// Called for each request, so that a store that was broken or busy is retried.
    fn workspace(&self) -> Result<Workspace>;

    /// With no daemon, the jobs that a write leaves are done here.
    fn after_write(&self, workspace: &Workspace);
}

/// Answers on stdin and stdout until the input ends.
pub fn serve_stdio(memory: impl Local) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let served = runtime.block_on(async {
        match Handler(StdioSession(Arc::new(memory)))
            .serve(rmcp::transport::stdio())
            .await
        {
            Ok(running) => running.waiting().await.map(drop).map_err(internal),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(Error::new(
                ErrorCode::InvalidInput,
                format!("the input is not MCP: {cause}"),
            )
            .with_hint("an MCP client starts this command; `heirloom setup mcp` prints its entry")),
        }
    });
    // A call that still waits for a lock or a model must not keep the process alive.
    runtime.shutdown_background();
    served
}

struct StdioSession<L>(Arc<L>);

impl<L: Local> Connection for StdioSession<L> {
    const IS_LOCAL: bool = true;

    fn may(&self, _: Access) -> bool {
        true
    }

    async fn enter(
        &self,
        access: Access,
        call: impl FnOnce(&Workspace) -> Result<Value> + Send + 'static,
    ) -> Result<Value> {
        let memory = self.0.clone();
        let answer = tokio::task::spawn_blocking(move || -> Result<Value> {
            let workspace = memory.workspace()?;
            let answer = call(&workspace)?;
            if access > Access::Read {
                memory.after_write(&workspace);
            }
            Ok(answer)
        });
        answer.await.map_err(internal)?
    }
}

fn internal(cause: tokio::task::JoinError) -> Error {
    Error::new(
        ErrorCode::Internal,
        format!("the call failed inside Heirloom: {cause}"),
    )
}
