//! From text, or straight from numbers, to token ids.
//!
//! The general tokenizer reads about a megabyte a second, and is where a plain loader spends its
//! time. Most pipelines provably never join a digit to a following non-digit (see `rule`), so
//! text can be cut after each number, and the ids of the few thousand pieces that recur can be
//! kept and copied.

mod alphabet;
mod bpe;
mod bpe_file;
mod context;
mod engine;
mod frame_pieces;
mod header_pieces;
mod piece_table;
mod rule;
mod steps;
mod template;
mod tokenizer;
mod tokenizer_file;
mod vocabulary;

pub(super) use context::Budget;
pub use context::{Context, ContextOptions};
pub use tokenizer::Tokenizer;
pub(crate) use tokenizer_file::Checksums;
