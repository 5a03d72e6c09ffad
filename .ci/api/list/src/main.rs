//! Prints one line for each public item in the rustdoc JSON that the argument names.

use std::collections::{BTreeSet, HashSet};
use std::error::Error;

use public_api::tokens::Token;
use public_api::{Builder, PublicItem};

/// Our own public modules. Any other module in a path is private, and may be moved or renamed.
const PUBLIC_MODULES: [&str; 3] = ["io", "random", "torch"];

/// No program can rely on a trait that stable Rust cannot name, or on the lack of an auto trait.
const NO_PROMISES: [&str; 4] = [
    "::Freeze for ",
    "::UnsafeUnpin for ",
    "::StructuralPartialEq for ",
    " !core::",
];

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args().nth(1).ok_or("name a JSON file")?;
    let api = Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .build()?;
    let trait_impls: HashSet<_> = api
        .items()
        .filter(|item| is_trait_impl(item))
        .map(PublicItem::id)
        .collect();
    // The trait fixes such a method's signature, however its impl spells it.
    let is_trait_method = |item: &PublicItem| {
        item.parent_id()
            .is_some_and(|parent| trait_impls.contains(&parent))
            && item.to_string().starts_with("pub fn ")
    };
    let items = api
        .items()
        .filter(|item| !is_trait_method(item) && !is_guide(item));
    let lines: BTreeSet<_> = items.map(line_of).collect();
    for line in lines {
        if !NO_PROMISES.iter().any(|name| line.contains(name)) {
            println!("{line}");
        }
    }
    Ok(())
}

/// The pages of a crate's guide are modules that only rustdoc sees.
fn is_guide(item: &PublicItem) -> bool {
    let text = item.to_string();
    text.starts_with("pub mod ") && text.split("::").nth(1) == Some("guide")
}

fn is_trait_impl(item: &PublicItem) -> bool {
    let text = item.to_string();
    text.starts_with("impl") && text.contains(" for ")
}

/// Whether a struct's private field has a name is no part of the API.
fn line_of(item: &PublicItem) -> String {
    let line = without_private_modules(item);
    match line.strip_suffix("(_)") {
        Some(named) if line.starts_with("pub struct ") => named.to_owned(),
        _ => line,
    }
}

fn without_private_modules(item: &PublicItem) -> String {
    let mut line = String::new();
    let mut tokens = item.tokens().peekable();
    while let Some(token) = tokens.next() {
        let is_inner_module = matches!(token, Token::Identifier(_))
            && line.ends_with("::")
            && tokens.peek().is_some_and(|next| next.text() == "::");
        if is_inner_module && !PUBLIC_MODULES.contains(&token.text()) {
            tokens.next();
        } else {
            line.push_str(token.text());
        }
    }
    line
}
