//! The crate's error type.

core_tensor::support::error_type! {
    /// Why a profile could not be read or analysed. It prints as `file: place: cause`.
}
