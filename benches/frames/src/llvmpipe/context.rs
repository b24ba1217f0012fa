//! An OpenGL context without a window, from whichever Mesa the environment names.

use std::sync::{Mutex, MutexGuard};

use anyhow::{Context as _, Result, anyhow, ensure};
use glow::HasContext;
use khronos_egl as egl;

type MultiDrawElements = unsafe extern "system" fn(u32, *const i32, u32, *const usize, i32);

pub struct Context {
    pub gl: glow::Context,
    /// glow lacks this one.
    pub multi_draw_elements: MultiDrawElements,
    pub name: String,
    egl: egl::DynamicInstance<egl::EGL1_5>,
    display: egl::Display,
    context: egl::Context,
    /// Keeps this the only context, and on its thread, so it is current for as long as it lives.
    _only: MutexGuard<'static, ()>,
}

impl Context {
    /// Makes a context, current on this thread. Dropping it frees all that it holds.
    pub fn new() -> Result<Self> {
        static ONLY: Mutex<()> = Mutex::new(());
        let only = ONLY.try_lock().map_err(|_| anyhow!("there is an OpenGL context already"))?;
        // SAFETY: the library of this name is EGL, whose default display needs no native one.
        let (egl, display) = unsafe {
            let egl = egl::DynamicInstance::<egl::EGL1_5>::load_required_from_filename("libEGL.so.1")
                .map_err(|error| anyhow!("cannot load EGL: {error}"))?;
            let display = egl.get_display(egl::DEFAULT_DISPLAY).context("EGL has no display")?;
            (egl, display)
        };
        egl.initialize(display)?;
        egl.bind_api(egl::OPENGL_API)?;
        let needs = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = egl.choose_first_config(display, &needs)?.context("EGL offers no OpenGL")?;
        let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 3, egl::NONE];
        let context = egl.create_context(display, config, None, &version)?;
        egl.make_current(display, None, None, Some(context))?;

        let multi_draw = egl.get_proc_address("glMultiDrawElements").context("OpenGL is too old")?;
        // SAFETY: the context is current, and the type is the one that OpenGL gives this function.
        let (gl, multi_draw_elements, renderer) = unsafe {
            let address =
                |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |found| found as _);
            let gl = glow::Context::from_loader_function(address);
            let renderer = gl.get_parameter_string(glow::RENDERER);
            (gl, std::mem::transmute::<extern "system" fn(), MultiDrawElements>(multi_draw), renderer)
        };
        ensure!(renderer.starts_with("llvmpipe"), "OpenGL is drawn by {renderer}, not by llvmpipe");
        let name = format!("{renderer}, {}", gl.version().vendor_info);
        Ok(Self { gl, multi_draw_elements, name, egl, display, context, _only: only })
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // A failure here only keeps memory until the program ends.
        self.egl.make_current(self.display, None, None, None).ok();
        self.egl.destroy_context(self.display, self.context).ok();
    }
}
