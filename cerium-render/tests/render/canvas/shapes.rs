use super::*;
use std::f32::consts::PI;

#[test]
fn a_rectangle_on_whole_pixels_is_exact() {
    let pixels = painted(|canvas| canvas.rect(vec2(7.0, 3.0), vec2(190.0, 130.0), hex(0x1234fe)));
    for (at, _) in pixels.blues() {
        let is_inside = at.cmpgt(vec2(7.0, 3.0)).all() && at.cmplt(vec2(197.0, 133.0)).all();
        assert_eq!(pixels.at(at.x as u32, at.y as u32), if is_inside { 0x1234fe } else { 0 }, "{at}");
    }
}

#[test]
fn each_shape_inks_its_own_area() {
    let (centre, white) = (vec2(100.3, 70.6), Pen::new(WHITE));
    let corners = [vec2(10.0, 10.0), vec2(10.0, 100.0), vec2(130.0, 10.0)];
    let assert_area = |area: f32, mark: &dyn Fn(&mut Canvas)| {
        let found = painted(mark).area();
        assert!((found / area - 1.0).abs() < 0.01, "{found} for {area}");
    };
    assert_area(PI * 3600.0, &|canvas| canvas.circle(centre, 60.0, WHITE));
    assert_area(PI * (3600.0 - 3249.0), &|canvas| canvas.circle(centre, 60.0, Pen { outline: 3.0, ..white }));
    assert_area(PI * 2500.0, &|canvas| canvas.circle(centre, 50.0, Pen { blur: 8.0, ..white }));
    assert_area(3200.0, &|canvas| canvas.rect(centre, vec2(-80.0, 40.0), Pen { turn: 0.7, ..white }));
    assert_area(2800.0 + PI * 100.0, &|canvas| {
        canvas.rect(centre, vec2(80.0, 40.0), Pen { round: 10.0, ..white })
    });
    assert_area(5400.0, &|canvas| canvas.triangle(corners, WHITE));
    assert_area(5400.0 * (1.0 - 0.81), &|canvas| canvas.triangle(corners, Pen { outline: 3.0, ..white }));
    assert_area(900.0 + PI * 9.0, &|canvas| canvas.line(corners[1], corners[2], 6.0, WHITE));
    assert_area(150.0 * 0.5, &|canvas| canvas.line(corners[1] + 0.1, corners[2] + 0.1, 0.5, WHITE));
}

#[test]
fn edges_are_anti_aliased() {
    let (centre, radius) = (vec2(90.2, 66.7), 55.5);
    for (at, blue) in painted(|canvas| canvas.circle(centre, radius, WHITE)).blues() {
        assert!((blue - (radius + 0.5 - at.distance(centre)).clamp(0.0, 1.0)).abs() < 0.005, "{at}");
    }
}

#[test]
fn later_marks_blend_over_earlier_ones_and_glow_adds() {
    let pixels = painted(|canvas| {
        canvas.rect(Vec2::ZERO, canvas.size(), hex(0xc86400));
        canvas.rect(Vec2::ZERO, vec2(10.0, 10.0), hexa(0x0000ff80));
        canvas.rect(vec2(20.0, 0.0), vec2(10.0, 10.0), Pen { glow: true, ..Pen::new(hex(0x646464)) });
    });
    assert_eq!([5, 15, 25].map(|x| pixels.at(x, 5)), [0x643280, 0xc86400, 0xffc864]);
}

#[test]
fn a_fade_runs_down_a_shape_and_along_a_line() {
    let pen = Pen { fade_to: Some(hex(0x0000ff)), ..Pen::new(hex(0xff0000)) };
    let rect = painted(|canvas| canvas.rect(Vec2::ZERO, vec2(9.0, 4.0), pen));
    assert_eq!([0, 1].map(|y| rect.at(4, y)), [0xdf0020, 0x9f0060]);
    let line = painted(|canvas| canvas.line(vec2(190.0, 5.0), vec2(10.0, 5.0), 4.0, pen));
    assert!(line.at(189, 5) >> 16 > 245 && line.at(10, 5) & 0xff > 245);
}
