//! Values on their way to and from PostgreSQL.

use std::error::Error;

use postgres::types::private::BytesMut;
use postgres::types::{Format, FromSql, IsNull, ToSql, Type, to_sql_checked};

use crate::store::value::{Cell, Param};

type Converted<T> = Result<T, Box<dyn Error + Sync + Send>>;

/// A parameter that can cross to the connection's thread.
#[derive(Debug)]
pub(super) enum Value {
    Null,
    Int(i64),
    Real(f64),
    Text(String),
    Blob(Vec<u8>),
    /// A bit string of whole bytes.
    Bits(Vec<u8>),
    List(Vec<Value>),
}

impl Value {
    pub fn all(params: &[Param<'_>]) -> Vec<Self> {
        let one = |param: &Param<'_>| match param {
            Param::Null => Self::Null,
            Param::Int(n) => Self::Int(*n),
            Param::Real(x) => Self::Real(*x),
            Param::Text(text) => Self::Text(text.to_string()),
            Param::Blob(bytes) => Self::Blob(bytes.to_vec()),
            Param::List(params) => Self::List(Self::all(params)),
        };
        params.iter().map(one).collect()
    }

    /// As in SQLite, the value gives the type. The server infers that of a null or an empty list.
    pub fn kind(&self) -> Type {
        match self {
            Self::Null => Type::UNKNOWN,
            Self::Int(_) => Type::INT8,
            Self::Real(_) => Type::FLOAT8,
            Self::Text(_) => Type::TEXT,
            Self::Blob(_) => Type::BYTEA,
            Self::Bits(_) => Type::VARBIT,
            Self::List(values) => match values.iter().find(|value| !matches!(value, Self::Null)) {
                Some(Self::Int(_)) => Type::INT8_ARRAY,
                Some(Self::Real(_)) => Type::FLOAT8_ARRAY,
                Some(Self::Text(_)) => Type::TEXT_ARRAY,
                Some(Self::Blob(_)) => Type::BYTEA_ARRAY,
                Some(Self::Bits(_)) => Type::VARBIT_ARRAY,
                _ => Type::UNKNOWN,
            },
        }
    }

    /// Roughly the memory that it takes.
    pub fn size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) => text.len(),
                Self::Blob(bytes) | Self::Bits(bytes) => bytes.len(),
                _ => 0,
            }
    }
}

impl ToSql for Value {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> Converted<IsNull> {
        match self {
            Self::Null => Ok(IsNull::Yes),
            Self::Int(n) => n.to_sql_checked(kind, out),
            Self::Real(x) => x.to_sql_checked(kind, out),
            Self::Text(text) => text.to_sql_checked(kind, out),
            Self::Blob(bytes) => bytes.to_sql_checked(kind, out),
            Self::List(values) if self.kind() == Type::UNKNOWN => {
                let nulls = vec!["NULL"; values.len()].join(",");
                out.extend_from_slice(format!("{{{nulls}}}").as_bytes());
                Ok(IsNull::No)
            }
            Self::List(values) => values.to_sql_checked(kind, out),
            Self::Bits(bytes) => {
                out.extend_from_slice(&i32::try_from(bytes.len() * 8)?.to_be_bytes());
                out.extend_from_slice(bytes);
                Ok(IsNull::No)
            }
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    /// The binary form of a list names the type of its elements, which only the server may know.
    fn encode_format(&self, _: &Type) -> Format {
        if self.kind() == Type::UNKNOWN {
            Format::Text
        } else {
            Format::Binary
        }
    }

    to_sql_checked!();
}

impl<'a> FromSql<'a> for Cell<'a> {
    fn from_sql(kind: &Type, raw: &'a [u8]) -> Converted<Self> {
        Ok(match *kind {
            Type::INT8 => Self::Int(i64::from_sql(kind, raw)?),
            Type::INT4 => Self::Int(i32::from_sql(kind, raw)?.into()),
            Type::BOOL => Self::Int(bool::from_sql(kind, raw)?.into()),
            Type::FLOAT8 => Self::Real(f64::from_sql(kind, raw)?),
            Type::TEXT | Type::NAME => Self::Text(str::from_utf8(raw)?),
            Type::BYTEA => Self::Blob(raw),
            _ => return Err(format!("a result of type {kind} must be CAST").into()),
        })
    }

    fn from_sql_null(_: &Type) -> Converted<Self> {
        Ok(Self::Null)
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}
