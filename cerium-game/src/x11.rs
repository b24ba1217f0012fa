//! Hands pictures to an X server through shared memory.
//!
//! minifb writes each one to a socket, which takes longer than drawing it. This way costs one copy, and the
//! server shows the picture while the next is drawn.
#![allow(unsafe_code)]

use std::num::NonZeroU32;

use raw_window_handle::{DisplayHandle, HasWindowHandle, RawWindowHandle, WindowHandle, XcbDisplayHandle};
use softbuffer::{Context, Surface};

pub struct SharedPicture(Surface<DisplayHandle<'static>, WindowHandle<'static>>);

impl SharedPicture {
    /// `None` for a window of another system, or a server that refuses.
    pub fn new(window: &minifb::Window) -> Option<Self> {
        let window @ RawWindowHandle::Xlib(_) = window.window_handle().ok()?.as_raw() else { return None };
        // A connection of its own, so that minifb's requests do not queue behind a picture.
        let display = XcbDisplayHandle::new(None, 0).into();
        // SAFETY: neither holds a pointer. An X window is only a number, which the server checks at each
        // use, so these handles need not borrow it.
        let (display, window) =
            unsafe { (DisplayHandle::borrow_raw(display), WindowHandle::borrow_raw(window)) };
        Surface::new(&Context::new(display).ok()?, window).ok().map(Self)
    }

    /// `None` if the picture could not be shown.
    pub fn show(&mut self, pixels: &[u32], [width, height]: [u32; 2]) -> Option<()> {
        self.0.resize(NonZeroU32::new(width)?, NonZeroU32::new(height)?).ok()?;
        let mut shared = self.0.buffer_mut().ok()?;
        shared.copy_from_slice(pixels);
        shared.present().ok()
    }
}
