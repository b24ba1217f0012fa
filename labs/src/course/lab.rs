//! The list of labs, with all that is handed out for each.

/// One lab.
#[derive(Debug)]
pub struct Lab {
    /// Its number and name, as `01_first_task`.
    pub folder: &'static str,
    /// The handout, the picture, the starter, and whatever else is in a student's folder.
    pub(super) files: &'static [(&'static str, &'static [u8])],
    /// The functions of `work.rs` that its check takes, in order.
    pub(super) calls: &'static [&'static str],
    /// The feature that it needs, in the manifest of a student's folder.
    pub(super) feature: Option<&'static str>,
    handout: &'static str,
    hints: &'static str,
}

macro_rules! lab {
    ($folder:literal, [$($call:ident),+], $feature:expr $(, $more:literal)*) => {
        Lab {
            folder: $folder,
            files: lab!(files: $folder, "README.md", "picture.png", "work.rs" $(, $more)*),
            calls: &[$(stringify!($call)),+],
            feature: $feature,
            handout: include_str!(concat!("../../", $folder, "/README.md")),
            hints: include_str!(concat!("../../", $folder, "/hints.md")),
        }
    };
    (files: $folder:literal, $($file:literal),+) => {
        &[$(($file, include_bytes!(concat!("../../", $folder, "/", $file)))),+]
    };
}

/// The course, in order.
pub static LABS: &[Lab] = &[
    lab!("01_first_task", [submit], None),
    lab!("02_big_data", [by_night, count], None),
    lab!("03_double_buffering", [submit], None),
    lab!("04_dependencies", [submit], None),
    lab!("05_amdahl", [serial_share, amdahl, submit], None),
    lab!("06_spans", [crossing, span, submit], None),
    lab!("07_tiles", [locate, cut, draw], None),
    lab!("08_scale", [first_tile, shrink, scale], None),
    lab!("09_scene_graph", [build, turn, board, let_go], Some("game"), "wheel.xml"),
    lab!("10_behaviours", [define, keep_score, play], Some("game")),
    lab!("11_packets", [throw], Some("net")),
];

/// The one file of a lab that a student changes, and hands in.
pub(super) const WORK: &str = "work.rs";

/// The feature that is built for all labs at once. Any other is built when its own lab is first checked.
pub(super) const SHARED: &str = "game";

impl Lab {
    /// The lab that is called `3`, `03`, `double_buffering` or `03_double_buffering`.
    pub fn named(name: &str) -> Option<&'static Self> {
        // A shell completes a folder's name with a slash.
        let name = name.trim_end_matches(['/', '\\']).trim_start_matches(['.', '/', '\\']);
        let name = name.replace('-', "_").to_lowercase();
        LABS.iter().find(|lab| name.parse() == Ok(lab.number()) || name == lab.name() || name == lab.folder)
    }

    /// Its place in the course, from 1.
    pub fn number(&self) -> u32 {
        self.folder[..2].parse().expect("a lab's folder starts with two digits")
    }

    /// The name of its program, and of its check's module.
    pub fn name(&self) -> &'static str {
        &self.folder[3..]
    }

    /// The handout's heading, without the number.
    pub fn title(&self) -> &'static str {
        let heading = self.handout.lines().next().unwrap_or_default();
        heading.split_once(": ").map_or(heading, |(_, title)| title)
    }

    /// From the gentlest on.
    pub fn hints(&self) -> Vec<String> {
        // Git may have checked the file out with Windows' line ends.
        self.hints.replace('\r', "").trim().split("\n\n").map(str::to_owned).collect()
    }

    pub(super) fn is_starter(&self, work: &[u8]) -> bool {
        self.files.contains(&(WORK, work))
    }

    /// The program that joins the student's functions to the check.
    pub(super) fn program(&self) -> String {
        let calls = Vec::from_iter(self.calls.iter().map(|call| format!("work::{call}")));
        include_str!("../../templates/labs/main.rs.in")
            .replace("@FOLDER@", self.folder)
            .replace("@NAME@", self.name())
            .replace("@CALLS@", &calls.join(", "))
    }
}
