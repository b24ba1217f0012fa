//! A handout is enough to do its lab: its code compiles, and it names all that the work is given.

use std::fs;
use std::path::Path;

use cerium_labs::course::{LABS, Lab};

/// The handouts' blocks. As doctests they would need hidden lines, which a student's editor would show.
#[allow(dead_code, unused_variables)]
#[rustfmt::skip]
mod blocks {
    use cerium_core::{Buffer, Reach, Result, Spe, TaskId, TaskManager, Trace};
    use cerium_labs::exam::Pixel;
    use cerium_labs::first_task;

    fn first_task(manager: &mut TaskManager, job: first_task::Job) {
        manager.task("negative", (job.photo.read(..), job.negative.write(..)), |_spe, (photo, negative)| {
            // This runs later, on an SPE. `photo` and `negative` are slices of its local store.
            Ok(())
        });
    }

    fn array(manager: &mut TaskManager, instances: usize, buffer: Buffer<Pixel>) {
        manager.array("name", instances, buffer.read(..).chunks(1000), |spe, chunk| {
            println!("instance {} has {} elements", spe.index(), chunk.len());
            Ok(())
        });
    }

    fn get(spe: &Spe, photo: Reach<Pixel>) -> Result {
        let block = spe.alloc::<Pixel>(1000)?;   // room, until the body returns
        spe.get(photo, 5000, block)?;            // pixels 5000..6000; `photo.len()` is the whole
        Ok(())
    }

    fn start_get<'a>(spe: &'a Spe, tag: usize, film: Reach<'a, Pixel>, offset: usize, block: &'a mut [Pixel]) -> Result {
        let pending = spe.start_get(tag, film, offset, block)?;   // takes `block` away from you
        // ... other work ...
        let block = pending.wait();                               // and gives it back, filled
        Ok(())
    }

    fn wait_for(manager: &mut TaskManager, later: TaskId, earlier: TaskId) {
        manager.wait_for(later, earlier);
    }

    fn spans(trace: &Trace) {
        for span in trace.spans() {   // one for each body that ran
            println!("{} {}: {} in, {} out", trace.name(span), span.instance, span.get_bytes, span.put_bytes);
        }
    }
}

fn read(lab: &Lab, file: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(lab.folder).join(file)).unwrap()
}

#[test]
fn each_block_of_rust_is_compiled_here() {
    let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let compiled = words(include_str!("handouts.rs"));
    for lab in LABS {
        for rest in read(lab, "README.md").split("```rust,ignore").skip(1) {
            let (block, _) = rest.split_once("```").unwrap();
            assert!(compiled.contains(&words(block)), "{}: {block}", lab.folder);
        }
    }
}

#[test]
fn each_field_that_a_check_hands_over_is_named() {
    for lab in LABS {
        let handout = read(lab, "README.md");
        let code = handout.split('`').skip(1).step_by(2);
        let names =
            Vec::from_iter(code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_')));
        for line in read(lab, "check.rs").lines() {
            let field = line.strip_prefix("    pub ").and_then(|rest| rest.split_once(": "));
            if let Some((name, _)) = field.filter(|(name, _)| !name.contains(' ')) {
                assert!(names.contains(&name), "the handout of {} lacks `{name}`", lab.folder);
            }
        }
    }
}
