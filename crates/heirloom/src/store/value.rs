//! The values that pass between queries and either database.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Id, Kind, Result, Role, Status};

/// A bound value. Columns are only ever BIGINT, DOUBLE PRECISION, TEXT or BYTEA.
#[derive(Debug, Clone)]
pub(crate) enum Param<'a> {
    Null,
    Int(i64),
    Real(f64),
    Text(std::borrow::Cow<'a, str>),
    Blob(&'a [u8]),
    /// For `= ANY($n)`. The elements are of one type.
    List(Vec<Param<'a>>),
}

pub(crate) trait ToParam {
    fn to_param(&self) -> Param<'_>;
}

/// One value of a result row.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Cell<'a> {
    Null,
    Int(i64),
    Real(f64),
    Text(&'a str),
    Blob(&'a [u8]),
}

pub(crate) trait FromCell<'a>: Sized {
    fn from_cell(cell: Cell<'a>) -> Option<Self>;
}

/// A result row.
pub(crate) struct Row<'a>(pub &'a [Cell<'a>]);

impl<'a> Row<'a> {
    pub fn get<T: FromCell<'a>>(&self, column: usize) -> Result<T> {
        let value = self.0.get(column).and_then(|cell| T::from_cell(*cell));
        value.ok_or_else(|| {
            Error::corrupt(format_args!(
                "column {column} is no {}",
                std::any::type_name::<T>()
            ))
        })
    }
}

/// A value kept as JSON in a TEXT column.
pub(crate) struct Json<T>(pub T);

impl<T: Serialize> ToParam for Json<T> {
    fn to_param(&self) -> Param<'_> {
        Param::Text(
            serde_json::to_string(&self.0)
                .expect("stored values have only string keys")
                .into(),
        )
    }
}

impl<T: DeserializeOwned> FromCell<'_> for Json<T> {
    fn from_cell(cell: Cell<'_>) -> Option<Self> {
        serde_json::from_str(<&str>::from_cell(cell)?)
            .ok()
            .map(Json)
    }
}

/// The right side of `= ANY($n)`.
pub(crate) struct Any<'a, T>(pub &'a [T]);

impl<'a, T: ToParam> Any<'a, T> {
    pub fn into_param(self) -> Param<'a> {
        Param::List(self.0.iter().map(T::to_param).collect())
    }
}

impl<T: ToParam> ToParam for Any<'_, T> {
    fn to_param(&self) -> Param<'_> {
        Any(self.0).into_param()
    }
}

impl<T: ToParam + ?Sized> ToParam for &T {
    fn to_param(&self) -> Param<'_> {
        T::to_param(self)
    }
}

impl<T: ToParam> ToParam for Option<T> {
    fn to_param(&self) -> Param<'_> {
        self.as_ref().map_or(Param::Null, T::to_param)
    }
}

impl<'a, T: FromCell<'a>> FromCell<'a> for Option<T> {
    fn from_cell(cell: Cell<'a>) -> Option<Self> {
        match cell {
            Cell::Null => Some(None),
            _ => T::from_cell(cell).map(Some),
        }
    }
}

macro_rules! to_param {
    ($($name:ty: |$value:ident| $param:expr;)+) => {$(
        impl ToParam for $name {
            fn to_param(&self) -> Param<'_> {
                let $value = self;
                $param
            }
        }
    )+};
}

to_param! {
    Param<'_>: |param| param.clone();
    i64: |n| Param::Int(*n);
    i32: |n| Param::Int((*n).into());
    u32: |n| Param::Int((*n).into());
    usize: |n| Param::Int(i64::try_from(*n).unwrap_or(i64::MAX));
    bool: |flag| Param::Int((*flag).into());
    f64: |x| Param::Real(*x);
    str: |text| Param::Text(text.into());
    String: |text| Param::Text(text.into());
    [u8]: |bytes| Param::Blob(bytes);
    Vec<u8>: |bytes| Param::Blob(bytes);
    Id: |id| Param::Blob(id.as_bytes());
    Kind: |word| Param::Text(word.to_string().into());
    Role: |word| Param::Text(word.to_string().into());
    Status: |word| Param::Text(word.to_string().into());
}

macro_rules! from_cell {
    ($($name:ty: $pattern:pat => $value:expr;)+) => {$(
        impl<'a> FromCell<'a> for $name {
            fn from_cell(cell: Cell<'a>) -> Option<Self> {
                if let $pattern = cell { $value } else { None }
            }
        }
    )+};
}

from_cell! {
    i64: Cell::Int(n) => Some(n);
    i32: Cell::Int(n) => n.try_into().ok();
    u32: Cell::Int(n) => n.try_into().ok();
    u64: Cell::Int(n) => n.try_into().ok();
    usize: Cell::Int(n) => n.try_into().ok();
    bool: Cell::Int(n) => Some(n != 0);
    f64: Cell::Real(x) => Some(x);
    &'a str: Cell::Text(text) => Some(text);
    String: Cell::Text(text) => Some(text.to_owned());
    &'a [u8]: Cell::Blob(bytes) => Some(bytes);
    Vec<u8>: Cell::Blob(bytes) => Some(bytes.to_vec());
    Id: Cell::Blob(bytes) => Id::from_bytes(bytes);
    Kind: Cell::Text(word) => word.parse().ok();
    Role: Cell::Text(word) => word.parse().ok();
    Status: Cell::Text(word) => word.parse().ok();
}
