//! Enums as the words that JSON, the store and the command line share.

/// Gives unit enums `Display` and `FromStr`, in their serde spelling.
macro_rules! spelled_as_in_json {
    ($($name:ty: $field:literal),+ $(,)?) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, out)
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(word: &str) -> $crate::Result<Self> {
                let word = serde::de::value::StrDeserializer::<serde::de::value::Error>::new(word);
                serde::Deserialize::deserialize(word)
                    .map_err(|cause| $crate::Error::invalid($field, format_args!("is not known: {cause}")))
            }
        }
    )+};
}
pub(crate) use spelled_as_in_json;

spelled_as_in_json!(
    super::Action: "action",
    super::Kind: "kind",
    super::Role: "role",
    super::Status: "status",
    crate::ErrorCode: "code",
);
