//! Finds where a JSON value ends, or first goes wrong, without building it.

use std::io::Read;
use std::ops::Range;

use super::window::Window;

pub(super) const DEEPEST: usize = 64;
pub(super) const LARGEST_RECORD: usize = 8 << 20;
/// A chat export's conversation is a tree that has to be read whole, and a transcript's row may hold pictures.
pub(super) const LARGEST_CHAT_RECORD: usize = 128 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flaw {
    Expected(&'static str),
    OpenString,
    CutOff,
    TooDeep,
    TooLarge { limit: usize },
}

/// What a scan found. Offsets are the window's.
pub(super) struct Scan {
    /// The end of the value, or the place of the flaw.
    pub end: usize,
    pub flaw: Option<Flaw>,
    /// Where the object's list of messages or conversations opens.
    pub list_start: Option<usize>,
    pub list_end: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Value,
    Element,
    Key,
    Colon,
    Separator,
}

/// Scans the value at the window's start.
pub(super) fn value(window: &mut Window<impl Read>, limit: usize) -> Scan {
    Scanner::new(window, limit, Vec::new(), Next::Value).run()
}

/// Scans the rest of an object, from the end of one of its values.
pub(super) fn rest_of_object(window: &mut Window<impl Read>, limit: usize) -> Scan {
    Scanner::new(window, limit, vec![b'}'], Next::Separator).run()
}

struct Scanner<'a, R> {
    window: &'a mut Window<R>,
    limit: usize,
    closers: Vec<u8>,
    next: Next,
    key: Range<usize>,
    scan: Scan,
}

impl<'a, R: Read> Scanner<'a, R> {
    fn new(window: &'a mut Window<R>, limit: usize, closers: Vec<u8>, next: Next) -> Self {
        let scan = Scan {
            end: 0,
            flaw: None,
            list_start: None,
            list_end: None,
        };
        Self {
            window,
            limit,
            closers,
            next,
            key: 0..0,
            scan,
        }
    }

    fn run(mut self) -> Scan {
        while self.scan.flaw.is_none() && !(self.closers.is_empty() && self.next == Next::Separator)
        {
            self.scan.flaw = self.token().err();
        }
        self.scan
    }

    fn peek(&mut self) -> Result<u8, Flaw> {
        if self.scan.end >= self.limit {
            return Err(Flaw::TooLarge { limit: self.limit });
        }
        self.window.peek(self.scan.end).ok_or(Flaw::CutOff)
    }

    fn token(&mut self) -> Result<(), Flaw> {
        let byte = self.peek()?;
        let closer = self.closers.last().copied();
        self.next = match (self.next, byte) {
            (next, _) if byte.is_ascii_whitespace() => next,
            (Next::Key | Next::Element | Next::Separator, _) if Some(byte) == closer => {
                self.close()
            }
            (Next::Value | Next::Element, b'{' | b'[') => self.open(byte)?,
            (Next::Value | Next::Element, b'"') => self.string().map(|_| Next::Separator)?,
            (
                Next::Value | Next::Element,
                b'-' | b'0'..=b'9' | b't' | b'f' | b'n' | b'N' | b'I',
            ) => self.literal()?,
            (Next::Value | Next::Element, _) => return Err(Flaw::Expected("a value")),
            (Next::Key, b'"') => {
                self.key = self.string()?;
                Next::Colon
            }
            (Next::Key, _) => return Err(Flaw::Expected("a name in double quotes")),
            (Next::Colon, b':') => Next::Value,
            (Next::Colon, _) => return Err(Flaw::Expected("a colon")),
            (Next::Separator, b',') if closer == Some(b'}') => Next::Key,
            (Next::Separator, b',') => Next::Element,
            (Next::Separator, _) => return Err(Flaw::Expected("a comma or a closing bracket")),
        };
        self.scan.end += 1;
        Ok(())
    }

    fn open(&mut self, bracket: u8) -> Result<Next, Flaw> {
        if self.closers.len() == DEEPEST {
            return Err(Flaw::TooDeep);
        }
        if self.closers == b"}" {
            match (&self.window.first(self.key.end)[self.key.start..], bracket) {
                (b"messages" | b"conversations", b'[') => {
                    self.scan.list_start = self.scan.list_start.or(Some(self.scan.end))
                }
                (b"mapping", b'{') | (b"chat_messages", b'[') => self.limit = LARGEST_CHAT_RECORD,
                _ => {}
            }
        }
        self.closers.push(if bracket == b'{' { b'}' } else { b']' });
        Ok(if bracket == b'{' {
            Next::Key
        } else {
            Next::Element
        })
    }

    fn close(&mut self) -> Next {
        self.closers.pop();
        if self.closers.len() == 1 && self.scan.list_start.is_some() {
            self.scan.list_end.get_or_insert(self.scan.end + 1);
        }
        Next::Separator
    }

    /// Moves to the closing quote, and gives what is inside.
    fn string(&mut self) -> Result<Range<usize>, Flaw> {
        self.scan.end += 1;
        let start = self.scan.end;
        loop {
            let ahead = self.window.ahead(self.scan.end);
            self.scan.end += ahead
                .iter()
                .position(|byte| matches!(byte, b'"' | b'\\' | b'\n' | b'\r'))
                .unwrap_or(ahead.len());
            match self.peek()? {
                b'"' => return Ok(start..self.scan.end),
                b'\n' | b'\r' => return Err(Flaw::OpenString),
                b'\\' if matches!(self.window.peek(self.scan.end + 1), Some(b'"' | b'\\')) => {
                    self.scan.end += 2
                }
                _ => self.scan.end += 1,
            }
        }
    }

    /// Moves to the last byte of a number or keyword. The parser checks its spelling.
    fn literal(&mut self) -> Result<Next, Flaw> {
        let belongs = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte);
        while self.window.peek(self.scan.end + 1).is_some_and(belongs) {
            self.scan.end += 1;
            self.peek()?;
        }
        Ok(Next::Separator)
    }
}
