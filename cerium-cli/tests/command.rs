//! Runs the command as a user would, without a display.

mod common;

use common::*;
use serde_json::Value;

/// One unit is twenty pixels, and the origin is the middle of the picture.
const SQUARES: &str = "squares.xml --size 100x80 --eye 0,0,2 --target=0,0,0 --fov 90";

fn json(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&folder.run(line)).unwrap()
}

#[test]
fn render_puts_each_surface_and_texel_in_its_place() {
    let picture = Folder::new().draw(&format!("render {SQUARES} --background 203040"));
    let colours = |places: [(u32, u32); 4]| places.map(|(x, y)| picture[(x, y)].0);
    assert_eq!(picture.dimensions(), (100, 80));
    assert_eq!(colours([(20, 30), (40, 30), (20, 50), (40, 50)]), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(colours([(75, 35), (85, 35), (75, 45), (85, 45)]), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(picture.pixels().filter(|pixel| pixel.0 != [0x20, 0x30, 0x40]).count(), 40 * 40 + 20 * 20);
}

#[test]
fn without_a_camera_everything_is_framed() {
    let folder = Folder::new();
    for (width, height) in [(160, 90), (90, 160)] {
        let covered = covered(&folder.draw(&format!("render squares.xml --size {width}x{height}")));
        assert!(covered.len() > 900, "{}", covered.len());
        assert!(covered.iter().all(|&(x, y)| 0 < x && x < width - 1 && 0 < y && y < height - 1));
    }
    folder.write("empty.xml", "<OBJECT-3D/>");
    assert_eq!(covered(&folder.draw("render empty.xml --size 9x9")), []);
}

#[test]
fn a_frames_time_shows_that_frames_key_and_the_animation_loops() {
    let folder = Folder::new();
    for frame in [0, 1, 7, 11, 14, 29, 30, 37, 6007] {
        let rendered =
            folder.draw(&format!("render moving.gltf --size 40x2 --time {}", f64::from(frame) / 60.0));
        assert_eq!(covered(&rendered), [(frame % 30, 0)], "frame {frame}");
        assert_eq!(folder.draw(&format!("bench moving.gltf --size 40x2 --frames {}", frame + 1)), rendered);
    }
}

#[test]
fn flags_pick_the_scene_the_clip_and_the_camera() {
    let folder = Folder::new();
    let square =
        |flags| covered(&folder.draw(&format!("render choices.gltf --size 40x2 --time 0.05 {flags}")));
    assert_eq!(square(""), [(3, 0)]);
    assert_eq!(square("--scene Lower"), [(3, 1)]);
    assert_eq!(square("--scene 1 --camera tripod"), [(5, 1)]);
    assert_eq!(square("--camera 1 --clip Hide"), []);
    assert_eq!(
        json(&folder, "info choices.gltf --json")["camera_names"],
        serde_json::json!(["Rail", "Tripod"])
    );
}

#[test]
fn each_teaching_view_is_a_picture_of_its_own() {
    let folder = Folder::new();
    let mut pictures = vec![folder.draw(&format!("render {SQUARES}"))];
    for view in ["wireframe", "scale", "tiles", "overdraw", "spe"] {
        let picture = folder.draw(&format!("render {SQUARES} --show {view}"));
        assert!(!pictures.contains(&picture), "{view}");
        pictures.push(picture);
    }
}

#[test]
fn the_way_tasks_run_changes_no_pixel() {
    let folder = Folder::new();
    let demo =
        |flags: &str| folder.draw(&format!("demo universe --headless --frames 3 --size 200x120 {flags}"));
    let picture = demo("");
    for flags in
        ["--workers 1 --simd baseline", "--workers 6 --simd avx2", "--scheduler fifo", "--scheduler random"]
    {
        assert!(demo(flags) == picture, "{flags}");
    }
    for flags in ["--scale off", "--filter nearest", "--eye=0,0,9"] {
        assert!(demo(flags) != picture, "{flags}");
    }
}

#[test]
fn each_demo_plays_itself_on_one_worker_and_its_replay_on_six_gives_the_same_300th_frame() {
    let folder = Folder::new();
    let listed = folder.run("demo --list");
    for name in cerium_demos::DEMOS.iter().map(|demo| demo.name) {
        let draw = |flags| folder.draw(&format!("demo {name} --headless {flags}"));
        let played = draw("--workers 1 --size 160x90 --frames 300 --record play");
        assert!(played == draw("--workers 6 --replay play"), "{name}");
        assert!(!covered(&played).is_empty() && listed.contains(name), "{name}");
    }
}

#[test]
fn the_universe_shows_the_gain_of_scale_that_a_replay_names() {
    let folder = Folder::new();
    let draw = |off: u32| {
        folder.write(
            "play",
            &format!("cerium replay 1\nsize 320 180\n1 work 4\n2 tap S\n3 work 5\n4 work {off}"),
        );
        folder.draw("demo universe --headless --replay play")
    };
    let (twice, thrice) = (draw(8), draw(12));
    let changed = twice.enumerate_pixels().filter(|&(x, y, pixel)| *pixel != thrice[(x, y)]);
    let changed = Vec::from_iter(changed.map(|(x, y, _)| (x, y)));
    assert!(!changed.is_empty() && changed.iter().all(|&(x, y)| x > 220 && y < 45), "{changed:?}");
}

#[test]
fn info_counts_what_is_drawn_and_held() {
    let folder = Folder::new();
    let info = json(&folder, "info squares.xml --json");
    assert_eq!((&info["triangles"], &info["textures"]), (&4.into(), &1.into()));
    assert!(folder.run("info squares.xml").contains("\"quarters\", 256x256"));
}

#[test]
fn bench_counts_exactly_the_frames_asked_for() {
    let folder = Folder::new();
    let bench = |frames: u32| json(&folder, &format!("bench {SQUARES} --json --workers 1 --frames {frames}"));
    let (short, long) = (bench(3), bench(12));
    let number = |report: &Value, key: &str| report[key].as_f64().unwrap();
    assert_eq!((number(&short, "frames"), number(&long, "frames")), (3.0, 12.0));
    assert!(number(&short, "dma_bytes") >= 3.0 * 100.0 * 80.0 * 4.0);
    assert_eq!(number(&long, "dma_bytes"), 4.0 * number(&short, "dma_bytes"));
    assert!((1.0..=262_144.0).contains(&number(&long, "local_store_peak")));
    assert!(number(&long, "median_frame_seconds") <= number(&long, "p99_frame_seconds"));
    assert!(number(&long, "p99_frame_seconds") < number(&long, "seconds"));
}

#[test]
fn bench_compares_scale_off_and_on() {
    let folder = Folder::new();
    let report = json(&folder, &format!("bench {SQUARES} --scale both --frames 2 --json"));
    let [off, on] = &report["cases"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        (&off["scale"], &on["scale"], &on["seconds"]),
        (&"off".into(), &"on".into(), &report["seconds"])
    );
    assert!(off["dma_bytes"].as_u64() > on["dma_bytes"].as_u64());

    let table = folder.run("bench --frames 2 --size 64x36 --workers 3");
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split_whitespace().take(2).collect()).collect();
    assert_eq!(rows[4..8], [["1", "off"], ["1", "on"], ["3", "off"], ["3", "on"]]);
    assert!(table.contains("13.51") && table.contains("not theirs"), "{table}");
}

#[test]
fn a_trace_shows_the_scene_tasks() {
    let folder = Folder::new();
    folder.draw("render moving.gltf --size 40x2 --trace trace.json");
    let trace = std::fs::read_to_string(folder.0.path().join("trace.json")).unwrap();
    assert!(serde_json::from_str::<Value>(&trace).is_ok());
    assert!(trace.contains("\"animate\"") && trace.contains("\"place\""), "{trace}");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only on Linux can a test take the display away")]
fn without_a_display_the_demo_writes_a_picture_and_says_so() {
    let folder = Folder::new();
    let said = folder.run("demo --size 160x90");
    assert!(
        ["no display", "120 frames", "frames a second", "cerium-universe.png"]
            .iter()
            .all(|s| said.contains(s))
    );
    let picture = folder.picture("cerium-universe.png");
    let sunlit = picture.pixels().filter(|pixel| pixel[0] > 150 && pixel[0] > pixel[2]).count();
    assert!(sunlit > 300, "{sunlit}");

    let output = folder.try_run("view squares.xml");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cerium render"));
}

#[test]
fn bad_input_exits_with_1_and_bad_arguments_with_2() {
    let folder = Folder::new();
    folder.write("cut.xml", "<OBJECT-3D>\n<surface name='a'>");
    folder.write(
        "flat.gltf",
        r#"{"asset": {"version": "2.0"}, "nodes": [{"camera": 0, "scale": [0, 0, 0]}],
            "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]}"#,
    );
    folder.write("scene.json", "{}");
    folder.write("scene", "{}");
    folder.write("play", "cerium replay 1");
    folder.write("kept.png", "an earlier picture");
    for (line, code, words) in [
        ("render cut.xml -o kept.png", 1, "cut.xml: <surface name=\"a\"> on line 2: the file ends"),
        ("render flat.gltf -o kept.png", 1, "flat.gltf: the camera's place"),
        ("info absent.glb", 1, "absent.glb: "),
        ("bench cut.xml --json", 1, "cut.xml: "),
        ("render squares.xml -o absent/a.png", 1, "absent/a.png: cannot write"),
        ("render squares.xml", 2, "--output"),
        ("render squares.xml -o squares.xml", 2, "*.png"),
        ("render squares.xml -o a.png --trace squares.xml", 2, ".json or .html"),
        ("render scene.json -o a.png --trace ./scene.json", 2, "would be lost"),
        ("render squares.xml -o a.png --trace absent/a.json", 1, "absent/a.json"),
        ("render scene -o scene", 2, "would be lost"),
        ("render squares.xml -o a.png --turntable", 2, "*.gif"),
        ("render squares.xml -o a.gif --fps 60", 2, "--fps"),
        ("render squares.xml -o absent/a.gif --size 8x8", 1, "absent/a.gif: cannot write"),
        ("render choices.gltf -o a.png --clip Run", 1, "no clip \"Run\"; it has 0 \"\", 1 \"Hide\""),
        ("render choices.gltf -o a.png --scene 2", 1, "1 \"Lower\""),
        ("render squares.xml -o a.png --camera 0", 1, "squares.xml: there is no camera \"0\"; it has none"),
        ("render choices.gltf -o a.png --camera 0 --fov 9", 2, "cannot be used with"),
        ("bench --clip 0", 2, "FILE"),
        ("render squares.xml -o a.png --scale both", 2, "on, off"),
        ("render squares.xml -o a.png --time nan", 2, "seconds"),
        ("bench squares.xml --size 8193x10", 2, "8192"),
        ("bench squares.xml --frames 0", 2, "--frames"),
        ("bench squares.xml --workers 0", 2, "--workers"),
        ("bench squares.xml --background red", 2, "hexadecimal"),
        ("bench squares.xml --eye 1,2", 2, "three numbers"),
        ("bench squares.xml --eye -1,2,3 --target -1,2,3", 2, "same point"),
        ("bench squares.xml --fov 180", 2, "degrees"),
        ("demo pong", 2, "universe"),
        ("demo --replay absent", 1, "absent: cannot read"),
        ("demo --replay cut.xml", 1, "cut.xml: this is not a replay"),
        ("demo --replay play --record ./play", 1, "play: a recording to the same file"),
        ("demo --replay play -o play", 2, "would be lost"),
    ] {
        let output = folder.try_run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{line}: {message}");
        assert!(output.stdout.is_empty() && message.contains(words), "{line}: {message}");
        assert!(code == 2 || message.lines().count() == 1, "{line}: {message}");
    }
    assert_eq!(std::fs::read(folder.0.path().join("kept.png")).unwrap(), b"an earlier picture");
}
