//! Opens real windows, and works them with real key presses and pointer moves.

mod common;

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use common::*;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask, ImageFormat, InputFocus};

/// Far longer than anything should take. It only keeps a broken test from hanging.
const PATIENCE: Duration = Duration::from_secs(60);

fn xdotool(line: &str) -> String {
    let output =
        Command::new("xdotool").args(line.split_whitespace()).output().expect("xdotool is installed");
    String::from_utf8(output.stdout).unwrap()
}

fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn read(folder: &Folder, file: &str) -> String {
    std::fs::read_to_string(folder.0.path().join(file)).unwrap_or_default()
}

fn wait_for_words(folder: &Folder, file: &str, words: &str) {
    wait_for(words, || read(folder, file).contains(words).then_some(()));
}

struct Window {
    program: Child,
    id: String,
}

impl Window {
    /// Starts the command, and waits until its window's title shows the frame rate.
    fn open(folder: &Folder, line: &str) -> Self {
        Self::of(folder.command(line).stdout(Stdio::null()), "frames.a.second")
    }

    /// Starts one of cerium-game's examples. It prints to `printed`, and records to `play`.
    fn example(folder: &Folder, name: &str, title: &str) -> Self {
        let program = Path::new(env!("CARGO_BIN_EXE_cerium")).with_file_name("examples").join(name);
        assert!(program.exists(), "first run `cargo build -p cerium-game --example {name}`");
        let printed = std::fs::File::create(folder.0.path().join("printed")).unwrap();
        Self::of(
            Command::new(program).current_dir(&folder.0).env("CERIUM_RECORD", "play").stdout(printed),
            title,
        )
    }

    fn of(command: &mut Command, title: &str) -> Self {
        let mut window = Self { program: command.spawn().unwrap(), id: String::new() };
        let search =
            || xdotool(&format!("search --onlyvisible --name {title}")).lines().next().map(String::from);
        window.id = wait_for("a window", search);
        xdotool(&format!("windowfocus --sync {0} mousemove --window {0} 50 50", window.id));
        window
    }

    /// Switches scale and waits for the title to say so. Then all earlier input has been seen too.
    fn switch_scale(&self, to: &str) {
        xdotool("key s");
        self.wait_for_title(to);
    }

    fn wait_for_title(&self, words: &str) {
        wait_for(words, || xdotool(&format!("getwindowname {}", self.id)).contains(words).then_some(()));
    }

    fn wait_for_picture(&self, what: &str, expected: &image::RgbImage) {
        let size = [expected.width(), expected.height()].map(|side| side as u16);
        wait_for(what, || (self.on_screen(size) == *expected).then_some(()));
    }

    /// What the X server holds for it.
    fn on_screen(&self, [width, height]: [u16; 2]) -> image::RgbImage {
        let (server, _) = x11rb::connect(None).unwrap();
        let request =
            server.get_image(ImageFormat::Z_PIXMAP, self.id.parse().unwrap(), 0, 0, width, height, !0);
        let bytes = request.unwrap().reply().unwrap().data;
        let rgb = bytes.as_chunks().0.iter().flat_map(|&[blue, green, red, _]| [red, green, blue]);
        image::RgbImage::from_vec(width.into(), height.into(), rgb.collect()).unwrap()
    }

    fn quit(mut self) {
        xdotool("key Escape");
        assert!(wait_for("the program's end", || self.program.try_wait().unwrap()).success());
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.program.kill().and_then(|()| self.program.wait()).ok();
    }
}

/// Views the squares from the front, lets `player` act, and returns the last frame.
fn view(player: impl FnOnce(&Window)) -> image::RgbImage {
    let folder = Folder::new();
    let window = Window::open(
        &folder,
        "view squares.xml --size 400x200 --eye 0,0,5 --target 0,0,0 --fov 90 -o last.png",
    );
    player(&window);
    window.switch_scale("scale off");
    window.quit();
    folder.picture("last.png")
}

/// What the squares cover from the front, where one unit is twenty pixels.
const AREA: usize = 40 * 40 + 20 * 20;

#[test]
#[ignore = "needs an X display and xdotool; .ci/run provides them"]
fn the_picture_follows_the_windows_size() {
    let picture = view(|window| drop(xdotool(&format!("windowsize --sync {} 500 400", window.id))));
    assert_eq!((picture.dimensions(), covered(&picture).len()), ((500, 400), 4 * AREA));
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run provides them"]
fn the_screen_shows_the_picture_even_after_a_resize() {
    let (folder, scene) = (Folder::new(), "squares.xml --eye 0,0,5 --target 0,0,0");
    let expected = folder.draw(&format!("render {scene} --size 501x303"));
    assert!(!covered(&expected).is_empty());
    let window = Window::open(&folder, &format!("view {scene} --size 400x200"));
    xdotool(&format!("windowsize --sync {} 501 303", window.id));
    window.wait_for_picture("the picture", &expected);
    window.quit();
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run provides them"]
fn the_wheel_and_the_keys_zoom() {
    assert!(covered(&view(|_| drop(xdotool("click 4")))).len() > AREA * 11 / 10);
    assert!(covered(&view(|_| drop(xdotool("key --repeat 5 --delay 50 minus")))).len() < AREA);
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run provides them"]
fn dragging_and_the_arrows_orbit() {
    // Half a turn shows the squares' backs, which are not drawn.
    let dragged = view(|window| {
        xdotool("mousedown 1");
        window.switch_scale("scale off");
        xdotool("mousemove_relative 520 0");
        window.switch_scale("scale on");
        xdotool("mouseup 1");
    });
    assert_eq!(covered(&dragged), []);
    assert_ne!(covered(&view(|_| drop(xdotool("key --repeat 5 --delay 50 Up")))), covered(&view(|_| {})));
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run provides them"]
fn the_demo_shows_the_same_frames_in_a_window_as_without() {
    let folder = Folder::new();
    let demo = "demo universe --size 320x180";
    let status = folder.command(&format!("{demo} --frames 20 -o window.png")).output().unwrap();
    assert!(String::from_utf8_lossy(&status.stderr).contains("Esc: quit"), "{status:?}");
    assert!(folder.picture("window.png") == folder.draw(&format!("{demo} --frames 20 --headless")));

    let window = Window::open(&folder, demo);
    window.switch_scale("scale off");
    window.quit();
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run provides them"]
fn each_demo_answers_real_keys_and_its_recording_replays_to_the_same_pixels() {
    for name in cerium_demos::DEMOS.iter().map(|demo| demo.name) {
        let folder = Folder::new();
        let window = Window::open(&folder, &format!("demo {name} --size 200x120 --record play -o last.png"));
        xdotool(&format!("windowsize --sync {} 160 90 key Return space s", window.id));
        xdotool("keydown Left keydown Up mousedown 1 sleep 0.2 mousemove_relative 30 9 sleep 0.2 mouseup 1");
        xdotool("keyup Left keyup Up click 4");
        wait_for_words(&folder, "play", "wheel 1");
        window.quit();

        let (play, played) = (read(&folder, "play"), folder.picture("last.png"));
        let replay = || folder.draw(&format!("demo {name} --headless --replay play"));
        assert!(played == replay(), "{name}:\n{play}");
        folder.write("play", &Vec::from_iter(play.lines().filter(|line| !line.contains("press"))).join("\n"));
        assert!(played != replay(), "{name} ignores every key");
    }
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run provides them"]
fn a_fixed_size_is_letterboxed_and_hears_typing_and_the_quickest_click_in_its_own_pixels() {
    let folder = Folder::new();
    let window = Window::example(&folder, "input", "^Input$");
    // Twice the picture's size, between bars of 80.
    xdotool(&format!("windowsize --sync {} 800 360", window.id));
    let edges = || [79, 80, 719, 720].map(|x| window.on_screen([800, 1])[(x, 0)].0 != [0; 3]);
    wait_for("the bars", || (edges() == [false, true, true, false]).then_some(()));
    xdotool("key H i x BackSpace exclam F12");
    wait_for_words(&folder, "play", "press F12");
    xdotool(&format!("mousemove --window {} 480 180 mousedown 1 mouseup 1", window.id));
    wait_for_words(&folder, "printed", "\"Hi!\" at [200, 90]");
    assert_eq!(folder.picture("screenshot-1.png").dimensions(), (320, 180));

    xdotool("keydown Left");
    wait_for_words(&folder, "play", "press Left\n");
    let (server, screen) = x11rb::connect(None).unwrap();
    server
        .set_input_focus(InputFocus::NONE, server.setup().roots[screen].root, 0_u32)
        .unwrap()
        .check()
        .unwrap();
    wait_for_words(&folder, "play", "release Left\n");
    xdotool(&format!("keyup Left windowfocus --sync {}", window.id));
    window.quit();
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run provides them"]
fn mouse_look_goes_on_past_the_screens_edge_and_f11_asks_for_full_screen() {
    let folder = Folder::new();
    let window = Window::example(&folder, "cameras", "^Cameras$");
    xdotool(&format!("windowsize --sync {} 200 100 key Tab", window.id));
    let (server, screen) = x11rb::connect(None).unwrap();
    let pointer = || server.query_pointer(window.id.parse().unwrap()).unwrap().reply().unwrap().win_x;
    for far in 80..100 {
        wait_for("the pointer's return to the middle", || (pointer() == 100).then_some(()));
        xdotool(&format!("mousemove_relative {far} 0"));
        wait_for_words(&folder, "play", &format!("look {far} 0"));
    }

    // There is no window manager, so the test listens in its place.
    let listen = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
    server.change_window_attributes(server.setup().roots[screen].root, &listen).unwrap().check().unwrap();
    for wanted in [1, 0] {
        xdotool("key F11");
        let [on, state, ..] = wait_for("the request", || match server.poll_for_event().unwrap()? {
            Event::ClientMessage(message) => Some(message.data.as_data32()),
            _ => None,
        });
        let state = server.get_atom_name(state).unwrap().reply().unwrap().name;
        assert_eq!((on, &*state), (wanted, &b"_NET_WM_STATE_FULLSCREEN"[..]));
    }
    window.quit();
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run provides them"]
fn the_number_keys_show_what_the_flag_does() {
    let (folder, scene) = (Folder::new(), "squares.xml --size 400x200 --workers 1");
    let window = Window::open(&folder, &format!("view {scene}"));
    for (key, view) in (1..).zip(["wireframe", "scale", "tiles", "overdraw", "spe"]) {
        xdotool(&format!("key {key}"));
        window.wait_for_picture(view, &folder.draw(&format!("render {scene} --show {view}")));
    }
    window.wait_for_title("showing spe");
    xdotool("key 0");
    window.wait_for_picture("the picture", &folder.draw(&format!("render {scene}")));
    window.quit();
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run provides them"]
fn keys_pick_the_camera_the_clip_and_the_scene_and_pause() {
    let (folder, file) = (Folder::new(), "choices.gltf --size 40x2");
    let window = Window::open(&folder, &format!("view {file}"));
    for (key, title, flags) in [
        ("c", "camera Tripod", ""),
        ("n", "clip Hide", "--clip 1"),
        ("p", "clip 0", ""),
        ("Tab", "scene Lower", "--scene 1"),
    ] {
        xdotool(&format!("key {key}"));
        window.wait_for_title(title);
        window.wait_for_picture(key, &folder.draw(&format!("render {file} --camera 1 {flags}")));
    }
    xdotool("key c space");
    window.wait_for_title("paused");
    let held = window.on_screen([40, 2]);
    window.switch_scale("scale off");
    assert!(covered(&held).len() == 1 && window.on_screen([40, 2]) == held);
    window.quit();
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run provides them"]
fn a_save_keeps_the_players_view_and_a_broken_one_keeps_the_scene() {
    let (folder, file) = (Folder::new(), "a.obj --size 200x200");
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    folder.write("a.obj", triangle);
    let (window, first) =
        (Window::open(&folder, &format!("view {file}")), folder.draw(&format!("render {file}")));
    xdotool("click 4");
    window.switch_scale("scale off");
    let zoomed = window.on_screen([200, 200]);
    assert!(zoomed != first);

    folder.write("a.obj", "v 0 0");
    window.wait_for_title("broken");
    assert!(window.on_screen([200, 200]) == zoomed);
    folder.write("a.obj", triangle);
    window.wait_for_title("a.obj - ");
    assert!(window.on_screen([200, 200]) == zoomed);
    xdotool("key f");
    window.wait_for_picture("the first view", &first);
    window.quit();
}
