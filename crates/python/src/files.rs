//! Python's files as `Read` and `Write`. Each holds the GIL for one chunk, and keeps an exception for the caller.

use std::io::{self, Cursor, Read, Write};

use pyo3::prelude::*;
use pyo3::types::PyBytes;

pub struct PythonReader {
    /// Returns the next chunk, which is empty at the end.
    read: Py<PyAny>,
    chunk: Cursor<Vec<u8>>,
    exception: Option<PyErr>,
}

impl PythonReader {
    pub fn new(read: Py<PyAny>) -> Self {
        Self {
            read,
            chunk: Cursor::default(),
            exception: None,
        }
    }

    pub fn raise(self) -> PyResult<()> {
        self.exception.map_or(Ok(()), Err)
    }
}

impl Read for PythonReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let chunk = attached(&mut self.exception, |py| {
                let chunk = self.read.bind(py).call0()?;
                Ok(chunk.cast::<PyBytes>()?.as_bytes().to_vec())
            })?;
            self.chunk = Cursor::new(chunk);
        }
        self.chunk.read(buffer)
    }
}

pub struct PythonWriter {
    write: Py<PyAny>,
    exception: Option<PyErr>,
}

impl PythonWriter {
    pub fn new(write: Py<PyAny>) -> Self {
        Self {
            write,
            exception: None,
        }
    }

    pub fn raise(self) -> PyResult<()> {
        self.exception.map_or(Ok(()), Err)
    }
}

impl Write for PythonWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        attached(&mut self.exception, |py| {
            self.write.call1(py, (PyBytes::new(py, bytes),))
        })?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Calls Python, unless an earlier call raised. Ctrl-C is noticed here.
fn attached<T>(
    exception: &mut Option<PyErr>,
    call: impl FnOnce(Python<'_>) -> PyResult<T>,
) -> io::Result<T> {
    if exception.is_none() {
        match Python::attach(|py| py.check_signals().and_then(|()| call(py))) {
            Ok(value) => return Ok(value),
            Err(raised) => *exception = Some(raised),
        }
    }
    Err(io::Error::other("the file raised an exception"))
}
