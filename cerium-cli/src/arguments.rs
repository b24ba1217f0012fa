//! What the command accepts. The comments here are its `--help`.

use std::path::PathBuf;

use cerium::glam::Vec3;
use cerium::render::{Filter, Insight, InstructionSet, Settings};
use cerium::tasks::{Config, MAX_WORKERS, Scheduler};
use cerium::{Choice, INSIGHTS, Options, ViewChoice};
use cerium_demos::{DEMOS, Demo};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use crate::examples;
use crate::values::*;

/// Draws 3D scenes on the CPU, as tasks in 256 KB local stores
#[derive(Parser)]
#[command(name = "cerium", version, after_help = examples::ALL)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a demo; with no display, write a picture of it
    #[command(after_help = examples::DEMO)]
    Demo(Play),
    /// Show a scene in a window, and again whenever its file is saved
    #[command(after_help = examples::VIEW)]
    View(View),
    /// Draw a frame of a scene to a PNG, or a clip or a turntable to a GIF
    #[command(after_help = examples::RENDER)]
    Render(Render),
    /// Time a scene's frames; with no file, a built-in scene's
    #[command(after_help = examples::BENCH)]
    Bench(Bench),
    /// Say what a scene file holds
    #[command(after_help = examples::INFO)]
    Info(Info),
    /// Write a scene as Cerium XML, with each image once
    #[command(after_help = examples::CONVERT)]
    Convert(crate::convert::Convert),
    /// Start a game of your own: a small playable one, with a model and a test
    #[command(after_help = examples::NEW)]
    New(crate::new::New),
    /// Learn parallel programming: hand out, check and grade the labs
    #[command(after_help = examples::LAB)]
    Lab(crate::lab::Labs),
    /// Print a script that makes a shell complete this command's arguments
    #[command(after_help = examples::COMPLETIONS)]
    Completions {
        /// Which shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Play {
    /// Which demo
    #[arg(value_name = "NAME", default_value = DEMOS[0].name, value_parser = demo(), ignore_case = true)]
    pub demo: Demo,
    /// List the demos
    #[arg(long, exclusive = true)]
    pub list: bool,
    /// Open no window, let the demo play itself, and draw as fast as possible
    #[arg(long)]
    pub headless: bool,
    /// Let the demo play itself in a window too
    #[arg(long, conflicts_with = "replay")]
    pub pilot: bool,
    /// Write the play here, for --replay
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play a recording or a script, at the size that it names
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Stop after this many frames [default: the replay's length; else 120 without a window]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    /// Write the last frame here
    #[arg(short, long, value_name = "PNG", value_parser = png_path)]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub scaled: Scaled,
}

#[derive(Args)]
pub struct View {
    /// Cerium XML, glTF, GLB or OBJ
    pub file: PathBuf,
    /// Write the last frame here
    #[arg(short, long, value_name = "PNG", value_parser = png_path)]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub part: Part,
    #[command(flatten)]
    pub scaled: Scaled,
}

#[derive(Args)]
pub struct Render {
    /// Cerium XML, glTF, GLB or OBJ
    pub file: PathBuf,
    /// Write the picture here; *.gif plays the clip once, or turns a scene that has none
    #[arg(short, long, value_name = "PNG or GIF", value_parser = picture_path)]
    pub output: PathBuf,
    /// The moment of the clip to show, or to start a GIF at
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = seconds, allow_negative_numbers = true)]
    pub time: f64,
    /// Go once round the scene
    #[arg(long, help_heading = "GIF")]
    pub turntable: bool,
    /// How long it lasts [default: the clip's length; about 4 for a turntable]
    #[arg(long, help_heading = "GIF", value_parser = duration)]
    pub seconds: Option<f64>,
    /// Frames a second [default: 25]
    #[arg(long, value_name = "N", help_heading = "GIF", value_parser = value_parser!(u32).range(1..=50))]
    pub fps: Option<u32>,
    #[command(flatten)]
    pub part: Part,
    #[command(flatten)]
    pub scaled: Scaled,
}

#[derive(Args)]
pub struct Bench {
    /// Cerium XML, glTF, GLB or OBJ [default: a built-in scene, on one worker and on all]
    pub file: Option<PathBuf>,
    /// Frames in a round
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = value_parser!(u64).range(1..=10_000_000))]
    pub frames: u64,
    /// How often to draw those frames [default: 5 for a comparison, else 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1000))]
    pub rounds: Option<u64>,
    /// Print one JSON object instead of a table
    #[arg(long)]
    pub json: bool,
    /// Write the last frame here
    #[arg(short, long, value_name = "PNG", value_parser = png_path)]
    pub output: Option<PathBuf>,
    /// Whether spans read reduced copies of textures [default: on; both for the built-in scene]
    #[arg(long, help_heading = "Drawing", ignore_case = true,
          value_parser = one_of::<&[bool]>(&[("on", &[true]), ("off", &[false]), ("both", &[false, true])]))]
    pub scale: Option<&'static [bool]>,
    #[command(flatten)]
    pub part: Part,
    #[command(flatten)]
    pub drawing: Drawing,
}

#[derive(Args)]
pub struct Info {
    /// Cerium XML, glTF, GLB or OBJ
    pub file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

/// The flags of every command that draws a file.
#[derive(Args)]
#[group(requires = "file")]
pub struct Part {
    /// Which scene of the file, by name or number from 0 [default: the file's own choice]
    #[arg(long, value_name = "NAME", help_heading = "What to show")]
    scene: Option<String>,
    /// Which animation, by name or number from 0 [default: the first]
    #[arg(long, value_name = "NAME", help_heading = "What to show")]
    clip: Option<String>,
    /// Which camera, by name or number from 0 [default: the first]
    #[arg(long, value_name = "NAME", help_heading = "What to show", conflicts_with_all = ["eye", "target", "fov"])]
    camera: Option<String>,
}

/// The flags of a command that draws with one setting of scale.
#[derive(Args)]
pub struct Scaled {
    /// Whether spans read reduced copies of textures
    #[arg(long, help_heading = "Drawing", default_value = "on", ignore_case = true, action = clap::ArgAction::Set,
          value_parser = one_of(&[("on", true), ("off", false)]))]
    scale: bool,
    #[command(flatten)]
    drawing: Drawing,
}

/// The flags of every command that draws.
#[derive(Args)]
#[command(next_help_heading = "Drawing")]
pub struct Drawing {
    /// The picture's width and height
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// How textures are read [default: each material's own]
    #[arg(long, ignore_case = true,
          value_parser = one_of(&[("nearest", Filter::Nearest), ("bilinear", Filter::Bilinear)]))]
    filter: Option<Filter>,
    /// A teaching view; its colours count up as blue, green, yellow, orange, red, magenta, cyan, white
    #[arg(long, value_name = "VIEW", ignore_case = true,
          value_parser = one_of(&INSIGHTS.map(|(_, name, insight)| (name, insight))))]
    show: Option<Insight>,
    /// The colour where nothing is drawn
    #[arg(long, value_name = "RRGGBB", default_value = "000000", value_parser = colour)]
    background: [u8; 3],
    /// Look from here, instead of through the scene's camera
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    eye: Option<Vec3>,
    /// Look at this point [default: the middle of the scene]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    target: Option<Vec3>,
    /// The vertical angle of that view [default: 45]
    #[arg(long, value_name = "DEGREES", value_parser = angle)]
    fov: Option<f32>,
    /// How many SPEs [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Tasks", value_parser = value_parser!(u16).range(1..=MAX_WORKERS as i64))]
    workers: Option<u16>,
    /// The order in which ready tasks run; the picture is the same
    #[arg(long, help_heading = "Tasks", default_value = "parallel", ignore_case = true)]
    scheduler: Order,
    /// The seed of the random scheduler
    #[arg(long, value_name = "N", help_heading = "Tasks", default_value_t = 1)]
    seed: u64,
    /// The widest instructions to use; the picture is the same
    #[arg(long, help_heading = "Tasks", default_value = "auto", ignore_case = true, value_parser = one_of(&[
        ("auto", InstructionSet::Auto), ("avx2", InstructionSet::Avx2), ("baseline", InstructionSet::Baseline)]))]
    simd: InstructionSet,
    /// Write a timeline of the tasks: *.json for Perfetto, or an *.html page
    #[arg(long, value_name = "FILE", help_heading = "Tasks", value_parser = trace_path)]
    trace: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    Parallel,
    Fifo,
    Random,
}

impl From<Part> for Choice {
    fn from(Part { scene, clip, camera }: Part) -> Self {
        Self { scene, clip, camera }
    }
}

impl Scaled {
    pub fn options(&self) -> Options {
        let mut options = self.drawing.options();
        options.settings.scale = self.scale;
        options
    }
}

impl Drawing {
    pub fn options(&self) -> Options {
        let Self { filter, background, simd, eye, target, .. } = *self;
        let scheduler = match self.scheduler {
            Order::Parallel => Scheduler::Parallel,
            Order::Fifo => Scheduler::Fifo,
            Order::Random => Scheduler::Random(self.seed),
        };
        let usual = Config::default();
        Options {
            size: self.size,
            settings: Settings { filter, background, simd, insight: self.show, ..Settings::default() },
            view: ViewChoice { eye, target, fov_y: self.fov },
            tasks: Config { workers: self.workers.map_or(usual.workers, usize::from), scheduler, ..usual },
            trace: self.trace.clone(),
            status_in_title: true,
            ..Options::default()
        }
    }
}

impl Command {
    /// The scene file that it draws.
    pub fn drawn_file(&self) -> Option<&PathBuf> {
        match self {
            Self::View(View { file, .. }) | Self::Render(Render { file, .. }) => Some(file),
            Self::Bench(Bench { file, .. }) => file.as_ref(),
            _ => None,
        }
    }

    /// What is wrong with the arguments together, though each is sound alone.
    pub fn conflict(&self) -> Option<String> {
        let file = if let Self::Demo(play) = self { play.replay.as_ref() } else { self.drawn_file() };
        let (output, drawing) = match self {
            Self::Demo(Play { output, scaled, .. }) => (output.as_ref(), &scaled.drawing),
            Self::View(View { output, scaled, .. }) => (output.as_ref(), &scaled.drawing),
            Self::Render(Render { output, scaled, .. }) => (Some(output), &scaled.drawing),
            Self::Bench(Bench { output, drawing, .. }) => (output.as_ref(), drawing),
            _ => return None,
        };
        let real = |path: Option<&PathBuf>| path?.canonicalize().ok();
        if drawing.eye.is_some() && drawing.eye == drawing.target {
            Some("--eye and --target are the same point, so there is no direction to look in".into())
        } else if let Self::Render(Render { output, turntable, seconds, fps, .. }) = self
            && (*turntable || seconds.is_some() || fps.is_some())
            && !is_gif(output)
        {
            Some("--turntable, --seconds and --fps are for a GIF, so name the output *.gif".into())
        } else if real(file).is_some() && [output, drawing.trace.as_ref()].map(real).contains(&real(file)) {
            Some("--output or --trace names the file that is read, which would be lost".into())
        } else {
            None
        }
    }
}
