//! Tells the library how it is compiled, which no `cfg` does.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=CERIUM_OPT_LEVEL={}", std::env::var("OPT_LEVEL").unwrap_or_default());
}
