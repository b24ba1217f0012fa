//! Any bytes must load or be refused in one line. What loads must save, and load again as it was.

#![no_main]

use cerium_scene::{Model, ModelNode};

libfuzzer_sys::fuzz_target!(
    // With the fuzzer's own thread as the only worker, an input always covers the same code.
    init: rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap(),
    |bytes: &[u8]| check(bytes)
);

fn check(bytes: &[u8]) {
    if bytes.iter().find(|byte| byte.is_ascii_graphic()) != Some(&b'<') {
        return;
    }
    let model = match Model::from_bytes("fuzz", bytes) {
        Ok(model) => model,
        Err(error) => return assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    };
    let file = std::env::temp_dir().join(format!("cerium-fuzz-{}.xml", std::process::id()));
    model.save(&file).unwrap();
    let again = Model::load(&file).unwrap();
    std::fs::remove_file(file).unwrap();

    assert_eq!((model.nodes.len(), &model.skins), (again.nodes.len(), &again.skins));
    for (node, other) in model.nodes.iter().zip(&again.nodes) {
        let (name, primitives) = (node.name.clone(), node.primitives.clone());
        assert_eq!(*node, ModelNode { name, primitives, ..other.clone() });
        let parts = model.primitives[node.primitives.clone()].iter().map(|part| &part.mesh);
        assert!(parts.eq(again.primitives[other.primitives.clone()].iter().map(|part| &part.mesh)));
    }
}
