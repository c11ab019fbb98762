//! Tests of the embedders through their public API: real models, and mocks on loopback.

mod downloads;
mod folders;
mod services;
mod support;
mod tiny_model;
mod vectors;
