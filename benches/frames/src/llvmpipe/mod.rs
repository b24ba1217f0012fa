//! Mesa's llvmpipe as a contender, with every help: see [`plan`]. Its frames may overlap, and it reads none back.
//!
//! Every OpenGL call is `unsafe`. All rest on one argument: [`Context`] is current while it lives, every
//! object named was made in it, and the indices and offsets come from the [`World`] that was uploaded.
#![allow(unsafe_code)]

mod context;
mod plan;

use std::collections::HashMap;
use std::mem::offset_of;

use anyhow::{Error, Result, ensure};
use cerium::prelude::*;
use cerium::render::Settings;
use glow::{HasContext, PixelPackData, PixelUnpackData};
use image::buffer::ConvertBuffer;
use image::{RgbImage, RgbaImage};

use crate::scenes::Stage;
use crate::timing::{Contender, Round, timed};
use context::Context;
use plan::{Frame, Vertex, World};

const VERTEX_SHADER: &str = "
    uniform mat4 world_to_clip;
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec2 uv;
    layout(location = 2) in vec4 front;
    layout(location = 3) in vec4 back;
    out Corner { vec2 uv; vec4 front; vec4 back; } corner;
    void main() {
        gl_Position = world_to_clip * vec4(position, 1.0);
        corner.uv = uv;
        corner.front = front;
        corner.back = back;
    }";

/// A material's choices are constants, so the compiler drops whatever it does not use.
const FRAGMENT_SHADER: &str = "
    uniform sampler2D texels;
    in Corner { vec2 uv; vec4 front; vec4 back; } corner;
    out vec4 colour;
    void main() {
        colour = two_sided && !gl_FrontFacing ? corner.back : corner.front;
        if (textured) colour *= texture(texels, corner.uv);
        if (cutoff > 0.0 && colour.a < cutoff) discard;
    }";

pub struct Llvmpipe {
    context: Context,
    size: [u32; 2],
    /// Each with the place of its matrix.
    programs: Vec<(glow::Program, Option<glow::UniformLocation>)>,
    paints: Vec<Paint>,
    frames: Vec<Frame>,
}

struct Paint {
    program: usize,
    texture: Option<glow::Texture>,
    blended: bool,
    two_sided: bool,
}

impl Llvmpipe {
    pub fn start(stage: &Stage, frames: u32) -> Result<Self> {
        let (context, world) = (Context::new()?, World::new(stage));
        make_target(&context, stage.size)?;
        upload_world(&context, &world)?;
        let textures = stage.images.iter().map(|image| upload_image(&context, image));
        let textures = textures.collect::<Result<Vec<_>>>()?;

        let (mut programs, mut known, mut paints) = (Vec::new(), HashMap::new(), Vec::new());
        for paint in &stage.model.paints {
            let Material { alpha, two_sided, .. } = paint.material;
            let (textured, cutoff) =
                (paint.texture.is_some(), if let Alpha::CutOut(at) = alpha { at } else { 0.0 });
            let constants = format!(
                "const bool two_sided = {two_sided}, textured = {textured}; const float cutoff = {cutoff:?};"
            );
            let program = *known.entry(constants.clone()).or_insert(programs.len());
            if program == programs.len() {
                programs.push(compile(&context, &constants)?);
            }
            let texture = paint.texture.map(|index| textures[index]);
            paints.push(Paint { program, texture, blended: alpha == Alpha::Blend, two_sided });
        }
        let frames = stage.cameras(frames).iter().map(|camera| world.plan(camera, stage.size)).collect();
        Ok(Self { context, size: stage.size, programs, paints, frames })
    }

    pub fn name(&self) -> String {
        self.context.name.clone()
    }

    fn apply(&self, settings: &Settings) {
        let (enlarged, reduced) = match settings.filter.unwrap_or_default() {
            Filter::Nearest => (glow::NEAREST, glow::NEAREST_MIPMAP_NEAREST),
            Filter::Bilinear => (glow::LINEAR, glow::LINEAR_MIPMAP_NEAREST),
        };
        let reduced = if settings.scale { reduced } else { enlarged };
        let ([red, green, blue], gl) =
            (settings.background.map(|byte| f32::from(byte) / 255.0), &self.context.gl);
        // SAFETY: see the top of the file.
        unsafe {
            gl.clear_color(red, green, blue, 1.0);
            for paint in self.paints.iter().filter(|paint| paint.texture.is_some()) {
                gl.bind_texture(glow::TEXTURE_2D, paint.texture);
                gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MAG_FILTER, enlarged as i32);
                gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MIN_FILTER, reduced as i32);
            }
        }
    }

    /// Submits frames, and waits only for the last.
    fn draw(&self, frames: &[Frame]) -> Result<()> {
        let Context { gl, multi_draw_elements, .. } = &self.context;
        // SAFETY: see the top of the file. A batch has an offset for each count.
        let error = unsafe {
            let switch = |feature, on| if on { gl.enable(feature) } else { gl.disable(feature) };
            for frame in frames {
                gl.depth_mask(true);
                gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
                for (program, matrix) in &self.programs {
                    gl.use_program(Some(*program));
                    gl.uniform_matrix_4_f32_slice(matrix.as_ref(), false, frame.world_to_clip.as_ref());
                }
                // Mesa ignores a change of state that changes nothing.
                for batch in &frame.batches {
                    let paint = &self.paints[batch.paint];
                    gl.use_program(Some(self.programs[paint.program].0));
                    gl.bind_texture(glow::TEXTURE_2D, paint.texture);
                    gl.depth_mask(!paint.blended);
                    switch(glow::BLEND, paint.blended);
                    switch(glow::CULL_FACE, !paint.two_sided);
                    let (counts, offsets) = (batch.counts.as_ptr(), batch.offsets.as_ptr());
                    multi_draw_elements(
                        glow::TRIANGLES,
                        counts,
                        glow::UNSIGNED_INT,
                        offsets,
                        batch.counts.len() as i32,
                    );
                }
                gl.flush();
            }
            gl.finish();
            gl.get_error()
        };
        ensure!(error == glow::NO_ERROR, "OpenGL reports error {error:#x}");
        Ok(())
    }
}

impl Contender for Llvmpipe {
    fn round(&mut self, settings: &Settings) -> Result<Round> {
        self.apply(settings);
        // Shaders are compiled when they are first used.
        self.draw(&self.frames[..1])?;
        let ((), ms) = timed(|| self.draw(&self.frames))?;
        Ok(Round { ms: ms / self.frames.len() as f64, ..Round::default() })
    }

    fn picture(&mut self, settings: &Settings) -> Result<RgbImage> {
        self.apply(settings);
        self.draw(&self.frames[..1])?;
        let (mut image, [width, height]) =
            (RgbaImage::new(self.size[0], self.size[1]), self.size.map(|side| side as i32));
        let pixels = PixelPackData::Slice(Some(&mut image));
        // SAFETY: see the top of the file. The image has four bytes for each pixel.
        unsafe { self.context.gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels) };
        Ok(image::imageops::flip_vertical(&image).convert())
    }
}

fn make_target(Context { gl, .. }: &Context, size: [u32; 2]) -> Result<()> {
    let [width, height] = size.map(|side| side as i32);
    let parts = [(glow::RGBA8, glow::COLOR_ATTACHMENT0), (glow::DEPTH_COMPONENT24, glow::DEPTH_ATTACHMENT)];
    // SAFETY: see the top of the file.
    unsafe {
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer().map_err(Error::msg)?));
        for (format, role) in parts {
            let buffer = Some(gl.create_renderbuffer().map_err(Error::msg)?);
            gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
            gl.renderbuffer_storage(glow::RENDERBUFFER, format, width, height);
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, role, glow::RENDERBUFFER, buffer);
        }
        gl.viewport(0, 0, width, height);
        gl.enable(glow::DEPTH_TEST);
        gl.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA);
    }
    Ok(())
}

fn upload_world(Context { gl, .. }: &Context, world: &World) -> Result<()> {
    let buffers: [(_, &[u8]); 2] = [
        (glow::ARRAY_BUFFER, bytemuck::cast_slice(&world.vertices)),
        (glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&world.corners)),
    ];
    let attributes = [
        (offset_of!(Vertex, position), 3),
        (offset_of!(Vertex, uv), 2),
        (offset_of!(Vertex, front), 4),
        (offset_of!(Vertex, back), 4),
    ];
    // SAFETY: see the top of the file.
    unsafe {
        gl.bind_vertex_array(Some(gl.create_vertex_array().map_err(Error::msg)?));
        for (role, bytes) in buffers {
            gl.bind_buffer(role, Some(gl.create_buffer().map_err(Error::msg)?));
            gl.buffer_data_u8_slice(role, bytes, glow::STATIC_DRAW);
        }
        for (location, (offset, floats)) in (0..).zip(attributes) {
            gl.enable_vertex_attrib_array(location);
            gl.vertex_attrib_pointer_f32(
                location,
                floats,
                glow::FLOAT,
                false,
                size_of::<Vertex>() as i32,
                offset as i32,
            );
        }
    }
    Ok(())
}

/// It repeats, as every stage's textures do.
fn upload_image(Context { gl, .. }: &Context, image: &RgbaImage) -> Result<glow::Texture> {
    let (width, height, texels) =
        (image.width() as i32, image.height() as i32, PixelUnpackData::Slice(Some(image)));
    // SAFETY: see the top of the file. The image has four bytes for each texel.
    unsafe {
        let texture = gl.create_texture().map_err(Error::msg)?;
        gl.bind_texture(glow::TEXTURE_2D, Some(texture));
        gl.tex_image_2d(
            glow::TEXTURE_2D,
            0,
            glow::RGBA8 as i32,
            width,
            height,
            0,
            glow::RGBA,
            glow::UNSIGNED_BYTE,
            texels,
        );
        gl.generate_mipmap(glow::TEXTURE_2D);
        Ok(texture)
    }
}

fn compile(
    Context { gl, .. }: &Context,
    constants: &str,
) -> Result<(glow::Program, Option<glow::UniformLocation>)> {
    // SAFETY: see the top of the file.
    unsafe {
        let program = gl.create_program().map_err(Error::msg)?;
        for (stage, source) in
            [(glow::VERTEX_SHADER, VERTEX_SHADER), (glow::FRAGMENT_SHADER, FRAGMENT_SHADER)]
        {
            let shader = gl.create_shader(stage).map_err(Error::msg)?;
            gl.shader_source(shader, &format!("#version 330\n{constants}{source}"));
            gl.compile_shader(shader);
            ensure!(gl.get_shader_compile_status(shader), gl.get_shader_info_log(shader));
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        ensure!(gl.get_program_link_status(program), gl.get_program_info_log(program));
        Ok((program, gl.get_uniform_location(program, "world_to_clip")))
    }
}
