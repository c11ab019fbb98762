//! Tests of the embedders through their public API: real models, and mocks on loopback.

mod mock;
mod services;
mod support;
mod vectors;
