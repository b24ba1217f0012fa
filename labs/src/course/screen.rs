//! The rules for a `work.rs`, which keep its data in the stores and its hands off the check.
//!
//! They stop accidents and plain cheating. They are no sandbox.

use proc_macro2::{TokenStream, TokenTree};

/// A solution has about a fiftieth of this.
pub const MAX_BYTES: u64 = 256 * 1024;
/// Far deeper than any code that a person writes.
const MAX_NESTING: usize = 100;

const AROUND_THE_STORE: &str = "data reaches a task only by DMA";
const OWN_FILE: &str = "a lab is this one file";
const OUTSIDE: &str = "a lab keeps to its buffers, and leaves files, threads and the process alone";

/// The parts of `std` that reach outside the program.
const SYSTEM: [&str; 9] = ["env", "fs", "io", "net", "os", "path", "process", "self", "thread"];

/// Says which rule the work breaks, and on which line.
pub fn screen(work: &[u8]) -> Result<(), String> {
    if work.len() as u64 > MAX_BYTES {
        return Err(format!("work.rs has more than {MAX_BYTES} bytes"));
    }
    let text = str::from_utf8(work).map_err(|_| "work.rs is not in UTF-8; save it in that encoding")?;
    // The compiler would skip such a line, and so read other words than we do.
    let first = text.trim_start_matches('\u{feff}');
    if first.starts_with("#!") && !first.starts_with("#![") {
        return Err("work.rs:1: remove the line that starts with `#!`".into());
    }
    let tokens = text.parse().map_err(|error: proc_macro2::LexError| {
        format!("does not build: work.rs:{}: a bracket, quote or comment is left open, or a character is not Rust's", error.span().start().line)
    })?;
    walk(tokens, 0)
}

/// Points to work on the PPE. That breaks no rule, but has no effect, and so shows only as a wrong result.
pub fn advice(work: &[u8]) -> Option<String> {
    let (call, line) = String::from_utf8_lossy(work).lines().zip(1..).find_map(|(text, line)| {
        let code = text.split("//").next().unwrap_or_default();
        Some((["manager.read", "manager.write"].into_iter().find(|call| code.contains(call))?, line))
    })?;
    Some(format!(
        "work.rs:{line}: `{call}` runs on the PPE, before the job's buffers are filled. Do that work in a task."
    ))
}

fn walk(tokens: TokenStream, depth: usize) -> Result<(), String> {
    let tokens = Vec::from_iter(tokens);
    for (index, token) in tokens.iter().enumerate() {
        let refuse = |what: &str, why| {
            Err(format!("work.rs:{}: {what} is not allowed: {why}", token.span().start().line))
        };
        let mark = |at: usize, mark| matches!(tokens.get(at), Some(TokenTree::Punct(punct)) if punct.as_char() == mark);
        match token {
            TokenTree::Group(_) if depth == MAX_NESTING => {
                return refuse("such deep nesting", "nobody could read it");
            }
            TokenTree::Group(group) => walk(group.stream(), depth + 1)?,
            TokenTree::Ident(_) => match word(token).as_str() {
                "static" if mark(index.wrapping_sub(1), '\'') => {}
                word @ ("static" | "thread_local" | "leak" | "unsafe") => {
                    return refuse(&format!("`{word}`"), AROUND_THE_STORE);
                }
                word @ ("extern" | "mod" | "include" | "include_str" | "include_bytes") => {
                    return refuse(&format!("`{word}`"), OWN_FILE);
                }
                "std" if !(mark(index + 1, ':') && tokens.get(index + 3).is_some_and(is_harmless)) => {
                    return refuse("this use of `std`", OUTSIDE);
                }
                _ => {}
            },
            _ => {}
        }
    }
    Ok(())
}

fn word(token: &TokenTree) -> String {
    token.to_string().trim_start_matches("r#").to_owned()
}

/// Whether what follows `std::` names only parts that stay inside the program.
fn is_harmless(token: &TokenTree) -> bool {
    match token {
        TokenTree::Ident(_) => !SYSTEM.contains(&word(token).as_str()),
        // Each path in the braces must start with a name: not with `*`, a macro's `$`, or further braces.
        TokenTree::Group(group) => {
            let starts = group.stream().into_iter().scan(true, |is_start, token| {
                let is_comma = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ',');
                Some(std::mem::replace(is_start, is_comma).then_some(token))
            });
            starts.flatten().all(|start| matches!(start, TokenTree::Ident(_)) && is_harmless(&start))
        }
        _ => false,
    }
}

#[test]
fn ordinary_code_passes_and_ways_out_do_not() {
    for fine in [
        "use std::{mem::swap, ops::{Range, Add}}; fn process(env: &'static str) { std::array::from_fn(|i| i) }",
        "\u{feff}#![allow(unused)]\r\n// static, unsafe, std::fs\r\nconst A: &str = \"mod leak\";",
    ] {
        assert_eq!(screen(fine.as_bytes()), Ok(()), "{fine}");
    }
    let deep = "(".repeat(200) + &")".repeat(200);
    for (work, reason) in [
        ("\n\nstatic N: u8 = 0;", "work.rs:3: `static`"),
        ("fn f() { std::process::exit(0) }", "`std`"),
        ("use std::{mem, r#fs};", "`std`"),
        ("use std::{{fs}};", "`std`"),
        ("use std::*;", "`std`"),
        ("use std as library;", "`std`"),
        ("include!(\"../solution.rs\");", "`include`"),
        ("#[path = \"a.rs\"] mod a;", "`mod`"),
        ("fn f() { Box::leak(Box::new(1)); }", "`leak`"),
        ("#!/* \nstatic N: u8 = 0; // */", "`#!`"),
        ("fn f() {\n\"", "does not build: work.rs:2"),
        (&deep, "nesting"),
    ] {
        assert!(screen(work.as_bytes()).is_err_and(|said| said.contains(reason)), "{work}");
    }
    assert!(screen(b"// \x82\xa0").is_err_and(|said| said.contains("UTF-8")));
}
