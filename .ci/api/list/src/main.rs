//! Prints one line for each public item in the rustdoc JSON that the argument names.

use std::collections::BTreeSet;
use std::error::Error;

use public_api::tokens::Token;
use public_api::{Builder, PublicItem};

/// Our own public modules. Any other module in a path is private, and may be moved or renamed.
const PUBLIC_MODULES: [&str; 3] = ["io", "random", "torch"];

/// Auto traits that stable Rust cannot name.
const UNSTABLE_TRAITS: [&str; 2] = ["::Freeze for ", "::UnsafeUnpin for "];

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args().nth(1).ok_or("name a JSON file")?;
    let api = Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .build()?;
    let lines: BTreeSet<_> = api.items().map(without_private_modules).collect();
    for line in lines {
        if !UNSTABLE_TRAITS.iter().any(|name| line.contains(name)) {
            println!("{line}");
        }
    }
    Ok(())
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
