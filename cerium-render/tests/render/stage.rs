//! A scene as plain data, which both the renderer and the oracle draw.

use cerium_core::{Buffer, Config, Scheduler, TaskManager};
use cerium_render::glam::{Affine3A, Vec2, Vec3, Vec4};
use cerium_render::{Camera, Draw, Lens, Material, Mesh, Meshlets, Picture, Renderer, Settings, Tapestry};
use cerium_render::{Lamp, Sky, Surroundings};

pub type Image = image::RgbaImage;

pub struct Object {
    pub mesh: Mesh,
    pub world: Affine3A,
    pub material: Material,
    pub image: Option<usize>,
}

pub struct Stage {
    pub size: [u32; 2],
    pub camera: Camera,
    pub settings: Settings,
    pub surroundings: Surroundings,
    pub sky: Option<Sky>,
    pub lamps: Vec<Lamp>,
    pub images: Vec<Image>,
    pub objects: Vec<Object>,
}

impl Stage {
    /// Empty, and seen flat on: the point (x, -y, 0) lies x pixels across and y down.
    pub fn new(width: u32, height: u32) -> Self {
        let centre = Vec3::new(width as f32 / 2.0, height as f32 / -2.0, 0.0);
        let lens = Lens::Orthographic { half_height: -centre.y, near: 1.0, far: 128.0 };
        let camera = Camera::looking(centre.with_z(64.0), centre, lens);
        Self {
            size: [width, height],
            camera,
            settings: Settings::default(),
            surroundings: Surroundings::default(),
            sky: None,
            lamps: vec![],
            images: vec![],
            objects: vec![],
        }
    }

    /// Stretches a [`grid`] over the whole picture.
    pub fn filling(&self) -> Affine3A {
        let [x, y] = self.size.map(|side| side as f32 / 2.0);
        Affine3A::from_translation(Vec3::new(x, -y, 0.0)) * Affine3A::from_scale(Vec3::new(x, y, 1.0))
    }

    pub fn pixels(&self) -> Vec<u32> {
        Rig::new(self).draw(self)
    }
}

/// A renderer that holds a stage's objects.
pub struct Rig {
    pub tasks: TaskManager,
    pub renderer: Renderer,
    pub draws: Buffer<Draw>,
    pub picture: Picture,
}

impl Rig {
    pub fn new(stage: &Stage) -> Self {
        Self::with_workers(stage, 2, Scheduler::Parallel)
    }

    pub fn with_workers(stage: &Stage, workers: usize, scheduler: Scheduler) -> Self {
        let mut tasks = TaskManager::new(Config { workers, scheduler, ..Config::default() }).unwrap();
        let mut renderer = Renderer::new(&mut tasks);
        let sky = stage.sky.as_ref().map(|sky| renderer.add_tapestry(&mut tasks, sky.tapestry()).unwrap());
        renderer.surroundings = Surroundings { sky, ..stage.surroundings };
        tasks.extend(renderer.lamps(), &stage.lamps).unwrap();
        let tapestries =
            stage.images.iter().map(|image| Tapestry::new(image.width(), image.height(), image).unwrap());
        let tapestries: Vec<_> =
            tapestries.map(|tapestry| renderer.add_tapestry(&mut tasks, &tapestry).unwrap()).collect();
        let draws = stage.objects.iter().map(|object| {
            let mesh = renderer.add_mesh(&mut tasks, &Meshlets::new(&object.mesh).unwrap()).unwrap();
            let material =
                Material { tapestry: object.image.map(|image| tapestries[image]), ..object.material };
            Draw::new(object.world, mesh, renderer.add_material(&mut tasks, &material).unwrap())
        });
        let draws: Vec<_> = draws.collect();
        let (draws, picture) =
            (tasks.buffer_from(&draws), Picture::new(&mut tasks, stage.size[0], stage.size[1]).unwrap());
        Self { tasks, renderer, draws, picture }
    }

    /// Draws a frame with the stage's camera and settings.
    pub fn frame(&mut self, stage: &Stage) -> cerium_render::Result<()> {
        self.renderer.draw(&mut self.tasks, self.draws, &stage.camera, &stage.settings, &self.picture)
    }

    pub fn draw(&mut self, stage: &Stage) -> Vec<u32> {
        self.frame(stage).unwrap();
        self.picture.pixels(&mut self.tasks).unwrap().to_vec()
    }
}

/// The square from -1 to 1, facing +Z, with one whole texture on it.
pub fn grid(columns: u32, rows: u32) -> Mesh {
    let uvs = (0..=rows).flat_map(|y| {
        (0..=columns).map(move |x| Vec2::new(x as f32 / columns as f32, y as f32 / rows as f32))
    });
    let corners = (0..rows)
        .flat_map(|y| (0..columns).map(move |x| (y * (columns + 1) + x, (y + 1) * (columns + 1) + x)));
    Mesh {
        positions: uvs.clone().map(|uv| Vec3::new(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0)).collect(),
        uvs: uvs.collect(),
        triangles: corners
            .flat_map(|(top, bottom)| [[top, bottom, top + 1], [top + 1, bottom, bottom + 1]])
            .collect(),
        ..Mesh::default()
    }
}

/// Unlit, in a colour whose channels are each off or full.
pub fn plain(rgb: u32) -> Material {
    let [blue, green, red, _] = rgb.to_le_bytes().map(|channel| f32::from(channel) / 255.0);
    Material { colour: Vec4::new(red, green, blue, 1.0), unlit: true, ..Material::default() }
}
