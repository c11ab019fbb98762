//! Plain functions over text. Nothing here knows of the store.
