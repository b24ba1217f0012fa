//! The window: pictures out, events in.

#[cfg(feature = "gamepad")]
mod gamepad;
#[cfg(target_os = "linux")]
mod x11;

use std::cell::RefCell;
use std::rc::Rc;

use cerium_render::Picture;
use cerium_render::glam::Vec2;
use minifb::{InputCallback, MouseButton, MouseMode, ScaleMode, WindowOptions};

use crate::game::one_line;
use crate::{Error, Event, Key, Letterbox, Result};

/// A smaller picture opens a window that is a whole number of times its size.
const LEAST_SIZE: [u32; 2] = [640, 360];

pub struct Window {
    #[cfg(target_os = "linux")]
    x11: Option<x11::Link>,
    window: minifb::Window,
    /// `None` where the system offers no gamepads. Those that are plugged in later are found.
    #[cfg(feature = "gamepad")]
    gamepads: Option<gilrs::Gilrs>,
    /// Since the last read, with the pointer in the window's pixels.
    events: Rc<RefCell<Vec<Event>>>,
    held: [bool; Key::COUNT],
    has_focus: bool,
    mouse_look: bool,
    title: String,
    /// The picture as minifb takes it. Unused while the X server shares its memory.
    screen: Vec<u32>,
}

impl Window {
    pub fn open(title: &str, size: [u32; 2], fixed_size: bool) -> Result<Self> {
        let zoom = LEAST_SIZE[0].div_ceil(size[0]).min(LEAST_SIZE[1].div_ceil(size[1]));
        let [width, height] = size.map(|side| (side * if fixed_size { zoom } else { 1 }) as usize);
        let options =
            WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
        let mut window = minifb::Window::new(&one_line(title), width, height, options)
            .map_err(|error| Error::NoWindow(error.to_string()))?;
        // minifb's own cap forgets how long it overslept, and so falls short of the rate.
        window.set_target_fps(0);
        let events = Rc::new(RefCell::new(Vec::with_capacity(64)));
        window.set_input_callback(Box::new(Keyboard(events.clone())));
        Ok(Self {
            #[cfg(target_os = "linux")]
            x11: x11::Link::new(&window),
            window,
            #[cfg(feature = "gamepad")]
            gamepads: gilrs::Gilrs::new().ok(),
            events,
            held: [false; Key::COUNT],
            has_focus: false,
            mouse_look: false,
            title: title.to_owned(),
            screen: Vec::new(),
        })
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    /// The size of picture that fills it. A minimised window has no size, but a picture must.
    pub fn size(&self) -> [u32; 2] {
        <[usize; 2]>::from(self.window.get_size())
            .map(|side| side.clamp(1, Picture::MAX_SIDE as usize) as u32)
    }

    pub fn set_title(&mut self, title: &str) {
        if self.title != title {
            title.clone_into(&mut self.title);
            self.window.set_title(&one_line(title));
        }
    }

    #[cfg_attr(not(target_os = "linux"), expect(unused_variables, reason = "minifb has no full screen"))]
    pub fn set_modes(&mut self, mouse_look: bool, full_screen: bool) {
        if std::mem::replace(&mut self.mouse_look, mouse_look) != mouse_look {
            self.window.set_cursor_visibility(!mouse_look);
        }
        #[cfg(target_os = "linux")]
        if let Some(x11) = &mut self.x11 {
            x11.set_modes(mouse_look && self.has_focus, full_screen);
        }
    }

    pub fn show(&mut self, pixels: &[u32], picture_size: [u32; 2]) -> Result<()> {
        let size @ [width, height] = self.size();
        let fill = |screen: &mut [u32]| Letterbox::new(picture_size, size).fill(pixels, screen);
        #[cfg(target_os = "linux")]
        if self.x11.as_mut().is_some_and(|x11| x11.show(size, fill).is_some()) {
            return Ok(());
        }
        self.screen.resize(width as usize * height as usize, 0);
        fill(&mut self.screen);
        let shown = self.window.update_with_buffer(&self.screen, width as usize, height as usize);
        // Showing reads input too, and the next reading forgets the wheel.
        self.read_wheel();
        shown.map_err(|error| Error::Window(error.to_string()))
    }

    /// Hands over what has happened since the last time. `own_size` is the picture's, if it keeps one.
    pub fn read(&mut self, own_size: Option<[u32; 2]>, mut hear: impl FnMut(Event)) {
        self.collect();
        let letterbox = Letterbox::new(own_size.unwrap_or(self.size()), self.size());
        hear(Event::Resize(self.size()));
        #[cfg(feature = "gamepad")]
        self.gamepads.iter_mut().for_each(|gamepads| gamepad::read(gamepads, &mut hear));
        for event in self.events.borrow_mut().drain(..) {
            match event {
                Event::Point(pixel) => hear(Event::Point(letterbox.to_picture(pixel))),
                Event::Press(key) | Event::Release(key) => {
                    let down = event == Event::Press(key);
                    // Of a held key's repeats only Backspace's mean anything. A letter's come as text.
                    let was_down = std::mem::replace(&mut self.held[key as usize], down);
                    if was_down != down || key == Key::Backspace {
                        hear(event);
                    }
                }
                _ => hear(event),
            }
        }
    }

    fn collect(&mut self) {
        #[cfg_attr(not(target_os = "linux"), expect(unused_mut, reason = "only X11 changes them"))]
        let (mut knows_buttons, mut is_captive) = (false, false);
        #[cfg(target_os = "linux")]
        if let Some(x11) = &mut self.x11 {
            x11.read_mouse(&mut self.events.borrow_mut());
            (knows_buttons, is_captive) = (true, x11.holds_pointer());
        }
        self.window.update();
        self.read_wheel();
        let mut events = self.events.borrow_mut();
        let pointer = self.window.get_mouse_pos(MouseMode::Pass).filter(|_| !is_captive);
        events.extend(pointer.map(|pixel| Event::Point(Vec2::from(pixel))));
        if !knows_buttons {
            let buttons =
                Key::MOUSE.into_iter().zip([MouseButton::Left, MouseButton::Middle, MouseButton::Right]);
            events.extend(buttons.map(|(key, button)| Event::key(key, self.window.get_mouse_down(button))));
        }
        // Keys that come up in another window would stay down in this one.
        if std::mem::replace(&mut self.has_focus, self.window.is_active()) && !self.has_focus {
            events.extend(Key::ALL.iter().copied().map(Event::Release));
        }
    }

    /// Every system has its own unit for the wheel, so only the direction is kept.
    fn read_wheel(&mut self) {
        let turn = self.window.get_scroll_wheel().filter(|&(_, y)| y != 0.0);
        self.events.borrow_mut().extend(turn.map(|(_, y)| Event::Wheel(y.signum())));
    }
}

/// Asking minifb which keys are down would miss a tap that begins and ends between two frames.
struct Keyboard(Rc<RefCell<Vec<Event>>>);

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        self.0.borrow_mut().extend(char::from_u32(code).map(Event::Type));
    }

    fn set_key_state(&mut self, key: minifb::Key, down: bool) {
        self.0.borrow_mut().extend(Key::from_window(key).map(|key| Event::key(key, down)));
    }
}
