//! What minifb lacks, asked of the X server itself: shared memory, every click, mouse-look and full screen.
//!
//! minifb writes each picture to a socket, which takes longer than drawing it. Shared memory costs one copy, and
//! the server shows the picture while the next is drawn. A request that fails is dropped: if the server has
//! gone, minifb says so.
#![allow(unsafe_code)]

use std::num::NonZeroU32;
use std::ptr::NonNull;

use cerium_render::glam::{Vec2, vec2};
use raw_window_handle::{DisplayHandle, HasWindowHandle, RawWindowHandle, WindowHandle, XcbDisplayHandle};
use softbuffer::{Context, Surface};
use x11rb::connection::Connection;
use x11rb::protocol::Event::{ButtonPress, ButtonRelease};
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, GrabMode, GrabStatus, WindowClass,
};
use x11rb::xcb_ffi::{XCBConnection, load_libxcb};
use x11rb::{CURRENT_TIME, NONE};

use crate::letterbox::extent;
use crate::{Event, Key};

pub struct Link {
    /// Uses the connection, so it stands first and is dropped first. After a failure, minifb shows the pictures.
    surface: Option<Surface<DisplayHandle<'static>, WindowHandle<'static>>>,
    connection: XCBConnection,
    root: u32,
    window: u32,
    /// An invisible child over the whole window. minifb would miss a click that ends within a frame, and only
    /// one connection may hear a window's clicks.
    pane: u32,
    middle: Vec2,
    /// Where the pointer is kept, during mouse-look.
    anchor: Option<Vec2>,
    full_screen: bool,
}

fn buttons() -> EventMask {
    EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE
}

impl Link {
    /// `None` for a window of another system, or a server that refuses.
    pub fn new(window: &minifb::Window) -> Option<Self> {
        let handle @ RawWindowHandle::Xlib(xlib) = window.window_handle().ok()?.as_raw() else { return None };
        // A connection of its own, so that minifb's requests do not queue behind a picture.
        load_libxcb().ok()?;
        let (connection, screen) = XCBConnection::connect(None).ok()?;
        let (root, window) = (connection.setup().roots.get(screen)?.root, xlib.window as u32);
        let (pane, side) = (connection.generate_id().ok()?, i16::MAX as u16);
        let hears = CreateWindowAux::new().event_mask(buttons());
        let made = connection.create_window(
            0,
            pane,
            window,
            0,
            0,
            side,
            side,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &hears,
        );
        made.ok()?.check().ok()?;
        connection.map_window(pane).ok()?;

        let display =
            XcbDisplayHandle::new(NonNull::new(connection.get_raw_xcb_connection()), screen as i32).into();
        // SAFETY: the display's handle points to libxcb's own memory, which stays until `connection` is dropped,
        // after the surface. An X window is only a number, which the server checks at each use.
        let (display, handle) =
            unsafe { (DisplayHandle::borrow_raw(display), WindowHandle::borrow_raw(handle)) };
        let surface = Context::new(display).and_then(|context| Surface::new(&context, handle)).ok();
        connection.flush().ok()?;
        Some(Self {
            surface,
            connection,
            root,
            window,
            pane,
            middle: Vec2::ZERO,
            anchor: None,
            full_screen: false,
        })
    }

    /// Has `fill` write the picture into the shared memory. `None` if it could not be shown.
    pub fn show(&mut self, [width, height]: [u32; 2], fill: impl FnOnce(&mut [u32])) -> Option<()> {
        self.middle = extent([width / 2, height / 2]);
        let mut surface = self.surface.take()?;
        surface.resize(NonZeroU32::new(width)?, NonZeroU32::new(height)?).ok()?;
        let mut shared = surface.buffer_mut().ok()?;
        fill(&mut shared);
        shared.present().ok()?;
        self.surface = Some(surface);
        // softbuffer leaves the request unsent. The picture would show a frame late, and hold up the next.
        self.connection.flush().ok()
    }

    pub fn holds_pointer(&self) -> bool {
        self.anchor.is_some()
    }

    /// Adds the clicks, the wheel's notches and mouse-look's motion.
    pub fn read_mouse(&mut self, events: &mut Vec<Event>) {
        events.extend(self.pull_back().map(Event::Look));
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            let (ButtonPress(button) | ButtonRelease(button)) = &event else { continue };
            let (at, down) =
                (vec2(button.event_x.into(), button.event_y.into()), matches!(event, ButtonPress(_)));
            match button.detail {
                number @ 1..=3 => {
                    events.extend(self.anchor.is_none().then_some(Event::Point(at)));
                    events.push(Event::key(Key::MOUSE[usize::from(number) - 1], down));
                }
                4 if down => events.push(Event::Wheel(1.0)),
                5 if down => events.push(Event::Wheel(-1.0)),
                _ => {}
            }
        }
    }

    /// Returns the pointer to its anchor, and says how far it had gone.
    fn pull_back(&self) -> Option<Vec2> {
        let anchor = self.anchor?;
        let pointer = self.connection.query_pointer(self.window).ok()?.reply().ok()?;
        let motion = vec2(pointer.win_x.into(), pointer.win_y.into()) - anchor;
        // By a distance and not to a place, so that motion since the question is kept for the next.
        self.connection.warp_pointer(NONE, NONE, 0, 0, 0, 0, -motion.x as i16, -motion.y as i16).ok()?;
        self.connection.flush().ok()?;
        Some(motion)
    }

    pub fn set_modes(&mut self, hold_pointer: bool, full_screen: bool) {
        if hold_pointer && self.anchor != Some(self.middle) {
            // It fails while another program has the pointer, and is tried again in the next frame.
            self.anchor = self.take_pointer();
        } else if !hold_pointer && self.anchor.take().is_some() {
            self.connection.ungrab_pointer(CURRENT_TIME).ok();
        }
        if std::mem::replace(&mut self.full_screen, full_screen) != full_screen {
            self.ask_for_full_screen();
        }
    }

    fn take_pointer(&self) -> Option<Vec2> {
        let (Self { connection, pane, window, middle, .. }, free) = (self, GrabMode::ASYNC);
        let grab = connection.grab_pointer(false, *pane, buttons(), free, free, *window, NONE, CURRENT_TIME);
        grab.ok()?.reply().ok().filter(|grab| grab.status == GrabStatus::SUCCESS)?;
        connection.warp_pointer(NONE, *window, 0, 0, 0, 0, middle.x as i16, middle.y as i16).ok()?;
        Some(*middle)
    }

    /// The message is the Extended Window Manager Hints' `_NET_WM_STATE`: add or remove, from an application.
    fn ask_for_full_screen(&self) -> Option<()> {
        let atom =
            |name: &str| Some(self.connection.intern_atom(false, name.as_bytes()).ok()?.reply().ok()?.atom);
        let data = [self.full_screen.into(), atom("_NET_WM_STATE_FULLSCREEN")?, 0, 1, 0];
        let message = ClientMessageEvent::new(32, self.window, atom("_NET_WM_STATE")?, data);
        let manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection.send_event(false, self.root, manager, message).ok().map(drop)
    }
}
