//! `cerium convert`, as a user runs it.

mod common;

use common::Folder;

#[test]
fn a_converted_file_gives_the_same_picture() {
    let folder = Folder::new();
    for (file, flags) in [("moving.gltf", "--size 40x2 --time 0.2"), ("squares.xml", "--size 64x48")] {
        folder.run(&format!("convert {file} new.xml"));
        let before = folder.draw(&format!("render {file} {flags}"));
        assert!(!common::covered(&before).is_empty());
        assert!(before == folder.draw(&format!("render new.xml {flags}")), "{file}");
    }
    let report = folder.run("convert new.xml new.xml");
    assert!(report.contains("4 triangles") && report.contains("1 image for 2 uses"), "{report}");
}

#[test]
fn a_failure_writes_nothing() {
    let folder = Folder::new();
    let odd = "<OBJECT-3D><sound/></OBJECT-3D>";
    folder.write("odd.xml", odd);
    folder.write("cut.xml", "<OBJECT-3D>");
    let count = || folder.0.path().read_dir().unwrap().count();
    let before = count();
    for (line, status, words) in [
        ("convert cut.xml odd.xml", 1, "cut.xml"),
        ("convert odd.xml ./odd.xml", 1, "would be lost"),
        ("convert squares.xml no/folder.xml", 1, "no/folder.xml: cannot write"),
        ("convert squares.xml moving.gltf", 2, "*.xml"),
    ] {
        let output = folder.try_run(line);
        assert_eq!(output.status.code(), Some(status), "{line}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(words), "{output:?}");
    }
    assert_eq!(std::fs::read_to_string(folder.0.path().join("odd.xml")).unwrap(), odd);
    assert_eq!(count(), before);
}
