//! What the command accepts. The comments here are its `--help`.

use std::path::PathBuf;

use cerium::glam::Vec3;
use cerium::render::{Filter, InstructionSet, Picture, Settings};
use cerium::tasks::{Config, MAX_WORKERS, Scheduler, Trace};
use cerium::{Options, ViewChoice};
use cerium_demos::{DEMOS, Demo};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

const EXAMPLES: &str = "Examples:
  cerium demo
  cerium view ship.glb
  cerium render ship.glb --output ship.png --eye=0,2,5 --target=0,0,0
  cerium bench ship.glb --scale both";

/// Draws 3D scenes on the CPU, as tasks in 256 KB local stores
#[derive(Parser)]
#[command(name = "cerium", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a demo; with no display, write a picture of it
    Demo(Play),
    /// Show a scene in a window, to orbit and zoom
    View(View),
    /// Draw one frame of a scene to a PNG
    Render(Render),
    /// Time a scene's frames; with no file, a built-in scene's
    Bench(Bench),
    /// Say what a scene file holds
    Info(Info),
    /// Write a scene as Cerium XML, with each image once
    Convert(crate::convert::Convert),
}

#[derive(Args)]
pub struct Play {
    /// Which demo
    #[arg(value_name = "NAME", default_value = DEMOS[0].name, value_parser = demo(), ignore_case = true)]
    pub demo: Demo,
    /// Open no window, and draw as fast as possible
    #[arg(long)]
    pub headless: bool,
    /// Stop after this many frames [default: 120 without a window]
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
    /// Cerium XML, glTF or GLB
    pub file: PathBuf,
    /// Write the last frame here
    #[arg(short, long, value_name = "PNG", value_parser = png_path)]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub scaled: Scaled,
}

#[derive(Args)]
pub struct Render {
    /// Cerium XML, glTF or GLB
    pub file: PathBuf,
    /// Write the picture here
    #[arg(short, long, value_name = "PNG", value_parser = png_path)]
    pub output: PathBuf,
    /// The moment of the first animation to show
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = seconds, allow_negative_numbers = true)]
    pub time: f64,
    #[command(flatten)]
    pub scaled: Scaled,
}

#[derive(Args)]
pub struct Bench {
    /// Cerium XML, glTF or GLB [default: a built-in scene, on one worker and on all]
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
    pub drawing: Drawing,
}

#[derive(Args)]
pub struct Info {
    /// Cerium XML, glTF or GLB
    pub file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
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
            settings: Settings { filter, background, simd, ..Settings::default() },
            view: ViewChoice { eye, target, fov_y: self.fov },
            tasks: Config { workers: self.workers.map_or(usual.workers, usize::from), scheduler, ..usual },
            trace: self.trace.clone(),
            ..Options::default()
        }
    }
}

impl Command {
    /// What is wrong with the arguments together, though each is sound alone.
    pub fn conflict(&self) -> Option<String> {
        let (file, drawing) = match self {
            Self::Demo(Play { scaled, .. }) => (None, &scaled.drawing),
            Self::View(View { file, scaled, .. }) | Self::Render(Render { file, scaled, .. }) => {
                (Some(file), &scaled.drawing)
            }
            Self::Bench(Bench { file, drawing, .. }) => (file.as_ref(), drawing),
            Self::Info(_) | Self::Convert(_) => return None,
        };
        let real = |path: Option<&PathBuf>| path?.canonicalize().ok();
        if drawing.eye.is_some() && drawing.eye == drawing.target {
            Some("--eye and --target are the same point, so there is no direction to look in".into())
        } else if real(file).is_some() && real(file) == real(drawing.trace.as_ref()) {
            Some("--trace names the scene file, which would be lost".into())
        } else {
            None
        }
    }
}

/// A flag whose words stand for values of a type that clap does not know.
fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).try_map(|word| {
        choices
            .iter()
            .find(|choice| choice.0.eq_ignore_ascii_case(&word))
            .map(|choice| choice.1)
            .ok_or("unknown")
    })
}

fn demo() -> impl TypedValueParser<Value = Demo> {
    PossibleValuesParser::new(DEMOS.iter().map(|demo| PossibleValue::new(demo.name).help(demo.about)))
        .try_map(|word| {
            DEMOS.iter().copied().find(|demo| demo.name.eq_ignore_ascii_case(&word)).ok_or("unknown")
        })
}

/// Exactly `N` values between separators.
fn several<T: std::str::FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let values: Option<Vec<T>> = text.split(separators).map(|word| word.trim().parse().ok()).collect();
    values?.try_into().ok()
}

fn size(text: &str) -> Result<[u32; 2], String> {
    several(text, &['x', 'X'])
        .filter(|size| size.iter().all(|side| (1..=Picture::MAX_SIDE).contains(side)))
        .ok_or(format!("expected a width and a height from 1 to {}, such as 1280x720", Picture::MAX_SIDE))
}

fn point(text: &str) -> Result<Vec3, &'static str> {
    several(text, &[','])
        .map(Vec3::from)
        .filter(|point| point.is_finite())
        .ok_or("expected three numbers, such as 0,1.5,-4")
}

fn colour(text: &str) -> Result<[u8; 3], &'static str> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if digits.len() == 6 && !digits.starts_with('+') => Ok([red, green, blue]),
        _ => Err("expected six hexadecimal digits, such as 203040"),
    }
}

/// Degrees in, radians out.
fn angle(text: &str) -> Result<f32, &'static str> {
    let degrees = text.parse::<f64>().ok().filter(|degrees| (0.001..=179.0).contains(degrees));
    degrees.map(|degrees| degrees.to_radians() as f32).ok_or("expected degrees from 0.001 to 179")
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds: &f64| seconds.is_finite()).ok_or("expected seconds, such as 1.5")
}

fn trace_path(text: &str) -> std::io::Result<PathBuf> {
    Trace::check_path(text).map(|()| text.into())
}

/// Refusing other extensions keeps a slip of the hand from replacing a model with a picture.
fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    match path.extension() {
        Some(extension) if !extension.eq_ignore_ascii_case("png") => {
            Err("the picture is a PNG, so name it *.png")
        }
        _ => Ok(path),
    }
}
