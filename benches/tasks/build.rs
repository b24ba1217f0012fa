//! Builds the C++ peers into the same program, so that all contenders can take turns in one run.

fn main() {
    println!("cargo::rerun-if-changed=src/peers.cpp");
    println!("cargo::rerun-if-env-changed=TASKFLOW_PREFIX");
    if std::env::var_os("CARGO_FEATURE_CPP").is_none() {
        return;
    }
    let mut build = cc::Build::new();
    if let Ok(prefix) = std::env::var("TASKFLOW_PREFIX") {
        build.flag("-isystem").flag(format!("{prefix}/include"));
    }
    build.cpp(true).std("c++20").define("NDEBUG", None).debug(false).file("src/peers.cpp").compile("peers");
    println!("cargo::rustc-link-lib=tbb");
}
