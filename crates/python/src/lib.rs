//! The engine in a Python process. Requests and replies cross as JSON, and the package `heirloom` gives them types.
//!
//! Every call releases the GIL while the engine works.
#![cfg(feature = "module")]

mod files;

use std::io::BufWriter;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use heirloom::{Error, ErrorCode};
use heirloom_server::InProcess;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::files::{PythonReader, PythonWriter};

const CHUNK_BYTES: usize = 64 << 10;

pyo3::create_exception!(heirloom_engine, Failure, PyException);

/// An open store, with the threads that do its background jobs.
#[pyclass(frozen, module = "heirloom_engine")]
struct Store(RwLock<Option<Arc<InProcess>>>);

#[pymethods]
impl Store {
    #[new]
    fn new(py: Python<'_>, location: &str, settings: Vec<(String, String)>) -> PyResult<Self> {
        let store = detached(py, || heirloom_cli::open_in_process(location, &settings))?;
        Ok(Self(RwLock::new(Some(Arc::new(store)))))
    }

    fn call<'py>(
        &self,
        py: Python<'py>,
        operation: &str,
        space: Option<&str>,
        request: &[u8],
    ) -> PyResult<Bound<'py, PyBytes>> {
        let reply = detached(py, || match space {
            Some(space) => self.opened()?.call(space, operation, request),
            None => self.opened()?.call_on_store(operation, request),
        })?;
        Ok(PyBytes::new(py, &reply))
    }

    fn import_from<'py>(
        &self,
        py: Python<'py>,
        space: &str,
        read: Py<PyAny>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let mut input = PythonReader::new(read);
        let reply = detached(py, || self.opened()?.import(space, &mut input));
        input.raise()?;
        Ok(PyBytes::new(py, &reply?))
    }

    fn export_to(
        &self,
        py: Python<'_>,
        space: &str,
        filter: &[u8],
        write: Py<PyAny>,
    ) -> PyResult<()> {
        let mut output = PythonWriter::new(write);
        let exported = detached(py, || {
            let buffered = BufWriter::with_capacity(CHUNK_BYTES, &mut output);
            self.opened()?.export(space, filter, buffered)
        });
        output.raise()?;
        exported
    }

    /// Waits at most so long for the background threads. The database is closed when the last call or job ends.
    fn close(&self, py: Python<'_>, seconds: Option<f64>) {
        let timeout = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        py.detach(|| {
            let store = self
                .0
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .take();
            if let Some(store) = store {
                store.stop(timeout);
            }
        });
    }
}

impl Store {
    fn opened(&self) -> heirloom::Result<Arc<InProcess>> {
        let store = self
            .0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        store.ok_or_else(|| Error::new(ErrorCode::Unavailable, "the store is closed"))
    }
}

/// Runs a call without the GIL. A panic becomes the error `internal`, as on a server.
fn detached<T: Send>(
    py: Python<'_>,
    call: impl FnOnce() -> heirloom::Result<T> + Send,
) -> PyResult<T> {
    let outcome = py.detach(|| {
        catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| {
            let error = Error::new(ErrorCode::Internal, "the call failed inside Heirloom");
            Err(error.with_hint("please report it as a bug"))
        })
    });
    outcome.map_err(|error| {
        let failure = heirloom_server::extension::Failure::from(error);
        let json = serde_json::to_string(&failure.error).expect("an error has only strings");
        Failure::new_err((failure.status.as_u16(), json))
    })
}

#[pymodule]
fn heirloom_engine(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Store>()?;
    module.add("Failure", module.py().get_type::<Failure>())
}
