//! Hands pictures to an X server through shared memory.
//!
//! minifb writes each one to a socket, which takes longer than drawing it. This way costs one copy, and the
//! server shows the picture while the next is drawn.
#![allow(unsafe_code)]

use std::num::NonZeroU32;
use std::ptr::NonNull;

use raw_window_handle::{DisplayHandle, HasWindowHandle, RawWindowHandle, WindowHandle, XcbDisplayHandle};
use softbuffer::{Context, Surface};
use x11rb::connection::Connection;
use x11rb::xcb_ffi::{XCBConnection, load_libxcb};

pub struct SharedPicture {
    /// Uses the connection, so it stands first and is dropped first.
    surface: Surface<DisplayHandle<'static>, WindowHandle<'static>>,
    connection: XCBConnection,
}

impl SharedPicture {
    /// `None` for a window of another system, or a server that refuses.
    pub fn new(window: &minifb::Window) -> Option<Self> {
        let window @ RawWindowHandle::Xlib(_) = window.window_handle().ok()?.as_raw() else { return None };
        // A connection of its own, so that minifb's requests do not queue behind a picture.
        load_libxcb().ok()?;
        let (connection, screen) = XCBConnection::connect(None).ok()?;
        let display =
            XcbDisplayHandle::new(NonNull::new(connection.get_raw_xcb_connection()), screen as i32).into();
        // SAFETY: the display's handle points to libxcb's own memory, which stays until `connection` is dropped,
        // after the surface. An X window is only a number, which the server checks at each use.
        let (display, window) =
            unsafe { (DisplayHandle::borrow_raw(display), WindowHandle::borrow_raw(window)) };
        let surface = Surface::new(&Context::new(display).ok()?, window).ok()?;
        Some(Self { surface, connection })
    }

    /// `None` if the picture could not be shown.
    pub fn show(&mut self, pixels: &[u32], [width, height]: [u32; 2]) -> Option<()> {
        self.surface.resize(NonZeroU32::new(width)?, NonZeroU32::new(height)?).ok()?;
        let mut shared = self.surface.buffer_mut().ok()?;
        shared.copy_from_slice(pixels);
        shared.present().ok()?;
        // softbuffer leaves the request unsent. The picture would show a frame late, and hold up the next.
        self.connection.flush().ok()
    }
}
