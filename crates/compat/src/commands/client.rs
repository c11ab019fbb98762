//! An HTTP client for the emulated programs that talk to a server.

use std::time::Duration;

use heirloom::{Error, ErrorCode, Result};
use heirloom_agents::environment::variable;
use heirloom_embed::http;
use serde_json::Value;
use ureq::http::{Method, Request, header};

const REPLY_BYTES: u64 = 256 << 20;

/// Gives the status and the body, whatever the status is.
pub fn send(
    method: Method,
    url: &str,
    body: Option<&Value>,
    timeout: Duration,
) -> Result<(u16, String)> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::new(
            ErrorCode::Unavailable,
            format!("cannot reach {}: {cause}", http::origin(url)),
        )
        .with_hint("check that `heirloom serve` is running there")
    };
    let agent = http::agent(url, None).map_err(|cause| failed(&cause))?;
    let mut request = Request::builder()
        .method(method)
        .uri(url)
        .header(header::CONTENT_TYPE, "application/json");
    if let Some(token) = variable("HEIRLOOM_TOKEN") {
        request = request.header(header::AUTHORIZATION, format!("Bearer {}", token.trim()));
    }
    let request = request
        .body(body.map(Value::to_string).unwrap_or_default())
        .map_err(|cause| failed(&cause))?;
    let response = if request.method() == Method::GET {
        let request = agent.configure_request(request.map(drop));
        agent.run(request.timeout_global(Some(timeout)).build())
    } else {
        let request = agent.configure_request(request);
        agent.run(request.timeout_global(Some(timeout)).build())
    };
    let (head, body) = response.map_err(|cause| failed(&cause))?.into_parts();
    let text = body
        .into_with_config()
        .limit(REPLY_BYTES)
        .read_to_string()
        .map_err(|cause| failed(&cause))?;
    Ok((head.status.as_u16(), text))
}
