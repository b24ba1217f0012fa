//! Setting text, in the built-in font.

use super::*;

fn plain() -> TextStyle<'static> {
    TextStyle { size: 20.0, ..TextStyle::default() }
}

fn written(text: &str, at: Vec2, style: &TextStyle) -> Painted {
    painted(|canvas| canvas.text_with(text, at, style))
}

#[test]
fn text_fills_the_box_that_it_measures_at_every_alignment() {
    use Align::*;
    let (text, at) = ("HIGH\nMUM 8", vec2(100.0, 70.0));
    let size = blank().measure(text, &plain());
    assert_eq!(size.y, 2.0 * 1.25 * 20.0);
    for (index, align) in
        (0u8..).zip([TopLeft, Top, TopRight, Left, Centre, Right, BottomLeft, Bottom, BottomRight])
    {
        let corner = at - size * vec2((index % 3).into(), (index / 3).into()) / 2.0;
        let [from, to] = written(text, at, &TextStyle { align, ..plain() }).bounds();
        for margin in [from - corner, corner + size - to] {
            assert!(margin.abs_diff_eq(vec2(1.3, 5.3), 1.0), "{align:?}: {margin}");
        }
    }
}

#[test]
fn pairs_are_kerned_but_digits_stand_still() {
    let width = |text: &str| blank().measure(text, &plain()).x;
    assert!(width("AV") < width("A") + width("V") - 1.0 && width("To") < width("T") + width("o") - 1.0);
    assert_eq!(width("HH"), 2.0 * width("H"));
    assert_eq!(width("1741"), width("8000"));
}

#[test]
fn line_ends_and_invisible_marks_change_nothing() {
    let clean = written("one\ntwo", Vec2::ZERO, &plain());
    assert!(clean == written("\u{feff}one\r\ntwo\u{fe0f}", Vec2::ZERO, &plain()));
    assert!(written("あ", Vec2::ZERO, &plain()).area() > 20.0, "a missing glyph shows as a box");
}

#[test]
fn lines_break_at_spaces_between_japanese_characters_and_else_where_they_must() {
    let assert_breaks = |text: &str, lines: &str| {
        let style = TextStyle { align: Align::Top, ..plain() };
        let wrap = Some(blank().measure(lines, &style).x + 1.0);
        let [wrapped, by_hand] = [(text, wrap), (lines, None)]
            .map(|(text, wrap)| written(text, vec2(100.0, 0.0), &TextStyle { wrap, ..style }));
        assert!(
            wrapped.bounds() == by_hand.bounds() && (wrapped.area() / by_hand.area() - 1.0).abs() < 0.02,
            "{text}"
        );
    };
    assert_breaks("the quick  brown fox jumps", "the quick\nbrown fox\njumps");
    assert_breaks("HHHHHHH", "HHH\nHHH\nH");
    assert_breaks("あいうえおか。", "あいう\nえお\nか。");
}

#[test]
fn its_ink_grows_with_the_square_of_its_size_and_with_bold() {
    let area = |size: f32, bold| {
        written("-", vec2(0.0, 70.0), &TextStyle { size, bold, align: Align::Left, ..plain() }).area()
    };
    assert!((area(400.0, false) / area(100.0, false) / 16.0 - 1.0).abs() < 0.03);
    assert!(area(100.0, true) > 1.4 * area(100.0, false));
    let style = TextStyle { size: 1000.0, align: Align::Centre, ..plain() };
    let [from, to] = written("I", vec2(100.0, 70.0), &style).bounds();
    assert!((to.x - from.x - 82.0).abs() <= 2.0, "a stretched stem is {} wide", to.x - from.x);
}

#[test]
fn a_shadow_lies_under_the_text() {
    let shadowed = written(
        "H",
        Vec2::ZERO,
        &TextStyle { size: 64.0, colour: hex(0xff0000), shadow: Some(WHITE), ..plain() },
    );
    let [_, foot] = written("H", Vec2::ZERO, &TextStyle { size: 64.0, ..plain() }).bounds();
    assert_eq!(shadowed.bounds()[1], foot + vec2(0.0, 4.0));
    assert!(shadowed.0.contains(&0xff0000));
}
