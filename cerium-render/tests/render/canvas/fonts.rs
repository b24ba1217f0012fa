//! Real fonts, which `.ci/run` installs.

use super::*;

const JAPANESE: &str = "truetype/vlgothic/VL-PGothic-Regular.ttf";
/// Cubic outlines, and no kerning.
const OPENTYPE: &str = "opentype/cantarell/Cantarell-Regular.otf";
/// Kerning by pairs of glyphs.
const PAIRED: &str = "truetype/liberation/LiberationSans-Regular.ttf";
/// Kerning by classes in GPOS, and also in `kern`.
const TRUETYPE: &str = "truetype/dejavu/DejaVuSans.ttf";

fn bytes(file: &str) -> Vec<u8> {
    std::fs::read(format!("/usr/share/fonts/{file}")).unwrap()
}

fn written(text: &str, font: &Font, bold: bool) -> Painted {
    let style =
        TextStyle { size: 100.0, font: Some(font), bold, align: Align::Centre, ..TextStyle::default() };
    painted(|canvas| canvas.text_with(text, vec2(100.0, 70.0), &style))
}

#[test]
fn what_is_no_font_is_refused_by_name() {
    let cause = |bytes: &'static [u8]| Font::from_bytes("title.ttf", bytes).unwrap_err().to_string();
    assert_eq!(cause(b""), "title.ttf: cannot use the font: it is not a TrueType or OpenType font");
    assert_eq!(cause(b"<!DOCTYPE html><title>404</title>"), cause(b""));
    assert!(cause(b"wOF2\0\0\0\0").ends_with("convert it to .ttf or .otf"));
}

#[test]
#[ignore = "needs Debian's fonts-vlgothic"]
fn japanese_is_drawn() {
    let font = Font::from_bytes(JAPANESE, bytes(JAPANESE)).unwrap();
    assert!("琉球大学のセリウム。".chars().all(|character| font.has(character)) && !font.has('🦀'));
    // How many strokes the middle column crosses.
    for (kanji, strokes) in [("一", 1), ("二", 2), ("三", 3), ("目", 4)] {
        let pixels = written(kanji, &font, false);
        let column = Vec::from_iter((0..SIZE[1]).map(|y| pixels.at(100, y) > 0x80_0000));
        assert_eq!(column.windows(2).filter(|pair| pair == &[false, true]).count(), strokes, "{kanji}");
    }
    let [from, to] = written("国", &font, false).bounds();
    assert!(from.midpoint(to).abs_diff_eq(vec2(100.0, 70.0), 4.0) && (to - from).min_element() > 75.0);

    let mut canvas = blank();
    canvas.font = Some(font);
    assert_eq!(canvas.measure("琉球大学", &TextStyle::default()), vec2(96.0, 30.0));
}

#[test]
#[ignore = "needs Debian's fonts-cantarell, fonts-dejavu-core and fonts-liberation"]
fn each_kind_of_outline_is_filled_and_each_kind_of_kerning_is_read() {
    let mut without_gpos = bytes(TRUETYPE);
    let tag = without_gpos.windows(4).position(|tag| tag == b"GPOS").unwrap();
    without_gpos[tag + 3] = b'R';
    let kernings = [bytes(OPENTYPE), bytes(PAIRED), bytes(TRUETYPE), without_gpos].map(|bytes| {
        let font = Font::from_bytes("font", bytes).unwrap();
        let ring = written("O", &font, false);
        assert!(
            ring.at(100, 70) == 0 && ring.0.contains(&0xff_ffff) && (1200.0..2200.0).contains(&ring.area())
        );
        assert!(written("O", &font, true).area() > 1.2 * ring.area());
        let width = |text| {
            blank().measure(text, &TextStyle { size: 2048.0, font: Some(&font), ..TextStyle::default() }).x
        };
        width("AV") - width("A") - width("V")
    });
    assert_eq!(kernings.map(f32::round), [0.0, -152.0, -131.0, -131.0]);
}

#[test]
#[ignore = "needs Debian's fonts-cantarell and fonts-dejavu-core"]
fn a_damaged_font_is_refused_or_drawn_without_a_panic() {
    let random = &mut fastrand::Rng::with_seed(1);
    for whole in [bytes(OPENTYPE), bytes(TRUETYPE)] {
        let error = Font::from_bytes("half", whole[..whole.len() / 2].to_vec()).unwrap_err();
        assert!(error.to_string().ends_with("the file is cut short"));
        let mut drawn = 0;
        for _ in 0..30 {
            let mut damaged = whole.clone();
            (0..whole.len() / 300).for_each(|_| damaged[random.usize(..whole.len())] = random.u8(..));
            if let Ok(font) = Font::from_bytes("damaged", damaged) {
                drawn += usize::from(written("AVé\ng&Q", &font, true).area() > 0.0);
            }
        }
        assert!(drawn > 10);
    }
}
